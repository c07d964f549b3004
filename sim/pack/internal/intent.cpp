#include "sim/pack/internal/intent.hpp"

#include <algorithm>
#include <tuple>

#include "sim/pack/internal/attacks.hpp"
#include "sim/pack/internal/knowledge.hpp"

namespace packraid::pack {
namespace {

std::optional<Contact> any_contact(std::span<const Member> members, std::optional<Seat> seat) {
  if (!seat) return std::nullopt;
  const auto seer =
      std::ranges::find_if(members, [&](const Member& member) { return member.sight.sees(*seat); });
  return seer == members.end() ? std::nullopt : seer->sight.contact(*seat);
}

std::optional<Seat> nearest_seen(std::span<const Member> members, const TickContext& context) {
  std::optional<std::tuple<float, Seat>> nearest;
  for (const Member& member : members) {
    if (member.sight.seen() == 0) continue;
    for (const Target& player : context.players) {
      const auto contact = member.sight.contact(player.seat);
      if (!contact) continue;
      const std::tuple candidate{glm::distance(member.sight.sampled_from(), contact->eye()), player.seat};
      if (!nearest || candidate < *nearest) nearest = candidate;
    }
  }
  return nearest ? std::optional(std::get<Seat>(*nearest)) : std::nullopt;
}

void choose_target(Pack& pack, std::span<Member> members, const TickContext& context) {
  if (pack.target && (context.now < pack.committed_until || !is_decision_tick(context.now))) return;
  const std::optional<Seat> choice =
      any_contact(members, pack.latest_attacker) ? pack.latest_attacker : nearest_seen(members, context);
  if (!choice || choice == pack.target) return;
  pack.target = choice;
  pack.committed_until = context.now + context.tactics.commitment;
  for (Member& member : members) {
    member.drop_combat_plans();
    member.remedy.reset();
  }
}

void start_grace(Pack& pack, std::span<Member> members, const TickContext& context) {
  Ticks longest{};
  for (Member& member : members) {
    const Ticks grace = member.type->brain == Brain::boss ? Ticks{} : member.type->grace;
    member.grace_until = context.now + grace;
    if (member.active()) longest = std::max(longest, grace);
  }
  pack.memory = Memory{*pack.target, pack.last_sighting, Knowledge::sighting, context.now,
                       context.now + longest + context.tactics.memory};
  context.events.push_back(
      {.kind = EventKind::lost_sight, .player = pack.target, .position = pack.last_sighting});
}

void track_target(Pack& pack, std::span<Member> members, const TickContext& context) {
  const std::optional<Contact> contact = any_contact(members, pack.target);
  if (contact) {
    pack.last_sighting = contact->feet();
    pack.memory.reset();
  } else if (pack.engaged) {
    start_grace(pack, members, context);
  }
  pack.engaged = contact.has_value();
}

Knowledge knowledge_of(const Member& member, const Pack& pack) {
  if (pack.engaged) return member.sight.sees(*pack.target) ? Knowledge::contact : Knowledge::report;
  if (pack.memory) return pack.memory->source;
  return pack.search.guidance ? Knowledge::guidance : Knowledge::none;
}

void resolve_intent(Member& member, const Pack& pack, const TickContext& context) {
  if (member.script && context.now >= member.script->until) {
    member.script.reset();
    member.drop_route();
  }
  // One that hides means to lose sight, and must not stop halfway for it.
  if (pack.engaged || member.goes_to(Purpose::hide)) member.grace_until = {};
  const Intent intent = pack.engaged                       ? Intent::engage
                        : context.now < member.grace_until ? Intent::cover_grace
                                                           : Intent::advance;
  if (intent != member.intent) {
    member.intent = intent;
    member.drop_combat_plans();
    if (intent != Intent::engage) cancel_attack(member, context);
  }
  if (member.active_attack && !may_attack(member, context.now, member.active_attack->victim))
    cancel_attack(member, context);

  member.knowledge = knowledge_of(member, pack);
  const FlankCase flank_case{member.id, pack.target, member.type->index, member.areas, member.knowledge};
  if (flank_case != member.flank.counted_for) {
    member.flank.counted_for = flank_case;
    member.flank.failures = 0;
  }
}

}  // namespace

void resolve_intents(Roster& roster, const TickContext& context) {
  for (Pack& pack : roster.packs) {
    const std::span<Member> members = roster.members_of(pack);
    choose_target(pack, members, context);
    track_target(pack, members, context);
    review_knowledge(roster, pack, context);
    for (Member& member : members) {
      if (member.alive) resolve_intent(member, pack, context);
    }
  }
}

}  // namespace packraid::pack
