#include "sim/pack/internal/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace packraid::pack {
namespace {

Action action_of(const Member& member, Ticks now) {
  if (member.transit) {
    const world::LinkKind kind = member.transit->kind;
    return kind == world::LinkKind::drop   ? Action::dropping
           : kind == world::LinkKind::leap ? Action::leaping
                                           : Action::climbing;
  }
  if (!member.enabled) return Action::disabled;
  if (member.script) return Action::scripted;
  if (member.stunned(now)) return Action::stunned;
  return member.active_attack ? member.active_attack->step : Action::none;
}

std::string why_advancing(const Member& member, const Pack& pack) {
  if (pack.memory) {
    const char* what = pack.memory->source == Knowledge::sound    ? "heard"
                       : pack.memory->source == Knowledge::damage ? "was hit by"
                                                                  : "last saw";
    return fmt::format("No target is in sight and {}; it goes to where the pack {} seat {}.",
                       member.type->brain == Brain::boss ? "a boss takes no grace" : "it has no grace left",
                       what, pack.memory->seat.value);
  }
  if (pack.search.swept) {
    return fmt::format("The pack knows of nobody; it searches the cell around seat {}.",
                       pack.search.swept->seat.value);
  }
  if (member.rally) return "The pack knows of nobody; it is beyond the leash and returns to its leader.";
  if (member.objective) return "The pack knows of nobody; it follows the squad's objective.";
  if (pack.post) return "The pack knows of nobody; it keeps to its post.";
  return "The pack knows of nobody, and has no guidance or objective.";
}

std::string why_remedy(const Member& member) {
  const int seat = member.stall.target.value().seat.value;
  if (member.goes_to(Purpose::hide))
    return fmt::format("It cannot get at seat {}; it waits out of sight for it to come within reach.", seat);
  if (member.goes_to(Purpose::give_way))
    return fmt::format("It makes way for one that has waited for its turn at seat {}.", seat);
  return fmt::format("{} seat {}; it {} a place from which it can attack.",
                     member.remedy->perched ? "It cannot walk to" : "Its usual approach did not hurt", seat,
                     member.remedy->place ? "has chosen" : "looks for");
}

std::string why(const Member& member, const Pack& pack, Ticks now) {
  if (member.remedy && (member.remedy->place || member.remedy->seeking) &&
      member.intent != Intent::cover_grace)
    return why_remedy(member);
  if (member.intent == Intent::advance) return why_advancing(member, pack);
  const int seat = pack.target.value().value;
  if (member.intent == Intent::cover_grace) {
    return fmt::format("The pack lost sight of seat {}; it holds for another {:.1f} s.", seat,
                       to_seconds(member.grace_until - now));
  }
  if (member.sight.sees(*pack.target)) return fmt::format("It sees seat {}, the pack's target.", seat);
  return fmt::format("A packmate sees seat {}, the pack's target; it may not attack until it does too.",
                     seat);
}

}  // namespace

Enemy view_of(const Roster& roster, std::size_t index, Ticks now) {
  const Member& member = roster.members[index];
  return {.id = member.id,
          .type = member.type->index,
          .pack = member.pack,
          .index = static_cast<std::uint16_t>(index),
          .position = member.position(),
          .facing = member.facing,
          .health = member.health,
          .intent = member.intent,
          .action = action_of(member, now),
          .target = roster.packs[member.pack].target,
          .contacts = member.sight.seen()};
}

void list_enemies(const Roster& roster, Ticks now, std::vector<Enemy>& out) {
  out.clear();
  for (std::size_t index = 0; const Member& member : roster.members) {
    if (member.alive) out.push_back(view_of(roster, index, now));
    ++index;
  }
  if (!std::ranges::is_sorted(out, {}, &Enemy::id)) std::ranges::sort(out, {}, &Enemy::id);
}

Explanation explain_member(const Roster& roster, std::size_t index, std::span<const Target> players,
                           Ticks now) {
  const Member& member = roster.members[index];
  const Pack& pack = roster.packs[member.pack];
  const auto left_until = [&](Ticks end) { return std::max(Ticks{}, end - now); };
  Explanation result{.enemy = view_of(roster, index, now),
                     .type = member.type->name,
                     .why = why(member, pack, now),
                     .knowledge = member.knowledge,
                     .grace_left = left_until(member.grace_until),
                     .commitment_left = left_until(pack.committed_until),
                     .cooldown_left = left_until(member.attack_ready),
                     .role = member.role,
                     .halt = member.halt,
                     .flank_failures = member.flank.failures,
                     .guidance = pack.search.guidance,
                     .items = member.items};
  for (const Target& player : players) {
    result.looks.push_back(
        {player.seat, member.sight.look(player.seat), glm::distance(member.position(), player.body.feet)});
  }
  if (member.destination) {
    result.destination = member.destination->point;
    result.layer = member.destination->layer;
  }
  if (member.flank.slot) result.slot = member.flank.slot->point;
  if (pack.memory) result.memory = pack.memory->position;
  if (const Route& route = member.route; route.under_way()) {
    const auto ahead = std::span(route.path.corners).subspan(route.next);
    result.path.assign(ahead.begin(), ahead.end());
  }
  return result;
}

}  // namespace packraid::pack
