#include "sim/pack/intent.hpp"

#include <algorithm>
#include <tuple>

#include "sim/pack/attacks.hpp"
#include "sim/pack/knowledge.hpp"

namespace packraid::pack {
namespace {

std::optional<Contact> any_contact(std::span<const Member> members, std::optional<Seat> seat) {
  if (!seat) return std::nullopt;
  const auto seer =
      std::ranges::find_if(members, [&](const Member& member) { return member.sight.sees(*seat); });
  return seer == members.end() ? std::nullopt : seer->sight.contact(*seat);
}

std::optional<Seat> nearest_seen(std::span<const Member> members, const Field& field) {
  std::optional<std::tuple<float, Seat>> nearest;
  for (const Member& member : members) {
    if (member.sight.seen() == 0) continue;
    for (const Quarry& player : field.players) {
      const auto contact = member.sight.contact(player.seat);
      if (!contact) continue;
      const std::tuple candidate{glm::distance(member.sight.sampled_from(), contact->eye()), player.seat};
      if (!nearest || candidate < *nearest) nearest = candidate;
    }
  }
  return nearest ? std::optional(std::get<Seat>(*nearest)) : std::nullopt;
}

void choose_target(Pack& pack, std::span<Member> members, const Field& field) {
  if (pack.target && (field.now < pack.committed_until || !is_decision_tick(field.now))) return;
  const std::optional<Seat> choice =
      any_contact(members, pack.latest_attacker) ? pack.latest_attacker : nearest_seen(members, field);
  if (!choice || choice == pack.target) return;
  pack.target = choice;
  pack.committed_until = field.now + field.tactics.commitment;
  for (Member& member : members) member.drop_combat_plans();
}

void start_grace(Pack& pack, std::span<Member> members, const Field& field) {
  Ticks longest{};
  for (Member& member : members) {
    const Ticks grace = member.breed->brain == Brain::boss ? Ticks{} : member.breed->grace;
    member.grace_until = field.now + grace;
    if (member.active()) longest = std::max(longest, grace);
  }
  pack.memory = Memory{*pack.target, pack.last_sighting, Knowledge::sighting, field.now,
                       field.now + longest + field.tactics.memory};
  field.events.push_back(
      {.kind = EventKind::lost_sight, .player = pack.target, .position = pack.last_sighting});
}

void track_target(Pack& pack, std::span<Member> members, const Field& field) {
  const std::optional<Contact> contact = any_contact(members, pack.target);
  if (contact) {
    pack.last_sighting = contact->feet();
    pack.memory.reset();
  } else if (pack.engaged) {
    start_grace(pack, members, field);
  }
  pack.engaged = contact.has_value();
}

Knowledge knowledge_of(const Member& member, const Pack& pack) {
  if (pack.engaged) return member.sight.sees(*pack.target) ? Knowledge::contact : Knowledge::report;
  if (pack.memory) return pack.memory->source;
  return pack.search.guidance ? Knowledge::guidance : Knowledge::none;
}

void resolve_intent(Member& member, const Pack& pack, const Field& field) {
  if (member.script && field.now >= member.script->until) {
    member.script.reset();
    member.drop_route();
  }
  if (pack.engaged) member.grace_until = {};
  const Intent intent = pack.engaged                     ? Intent::engage
                        : field.now < member.grace_until ? Intent::cover_grace
                                                         : Intent::advance;
  if (intent != member.intent) {
    member.intent = intent;
    member.drop_combat_plans();
    if (intent != Intent::engage) cancel_attack(member, field);
  }
  if (member.assault && !may_attack(member, field.now, member.assault->victim)) cancel_attack(member, field);

  member.knowledge = knowledge_of(member, pack);
  const FlankCase flank_case{member.id, pack.target, member.breed->index, member.areas, member.knowledge};
  if (flank_case != member.flank.counted_for) {
    member.flank.counted_for = flank_case;
    member.flank.failures = 0;
  }
}

}  // namespace

void resolve_intents(Horde& horde, const Field& field) {
  for (Pack& pack : horde.packs) {
    const std::span<Member> members = horde.members_of(pack);
    choose_target(pack, members, field);
    track_target(pack, members, field);
    review_knowledge(horde, pack, field);
    for (Member& member : members) {
      if (member.alive) resolve_intent(member, pack, field);
    }
  }
}

}  // namespace packraid::pack
