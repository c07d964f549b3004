#include "sim/pack/internal/stalls.hpp"

#include <algorithm>
#include <utility>

#include "sim/pack/internal/reach.hpp"
#include "sim/pack/internal/vantage.hpp"

namespace packraid::pack {
namespace {

using std::chrono::seconds;

/// What it takes for a member to count as stalled by a target that stays in one place.
struct Patience {
  Ticks stuck;      ///< Ready to attack, but halted or milling about near the target.
  Ticks fruitless;  ///< Ready to attack, whatever it does meanwhile.
  int bursts;       ///< Of blocked shots.
};
constexpr Patience usual_patience{seconds(3), seconds(20), 0};
/// Games whose players keep to the floor play as they always have, until there can be no doubt.
constexpr Patience long_patience{seconds(10), seconds(30), 2};
/// At a place that it chose for the purpose, a member needs only time to turn and look.
constexpr Ticks patience_at_vantage = seconds(1);
/// Finding a forgotten target in the same place again counts as this long spent in vain.
constexpr Ticks cost_of_losing_track = seconds(6);
/// After this many further bursts that no careful aim or other place has mended, shells go straight.
constexpr int careful_bursts = 2;
/// A target that stays within this distance stays in one place. A jump on the spot does.
constexpr float staying_m = 1;
/// A melee member this far beyond its reach is in the throng around the target.
constexpr float throng_m = 3;
/// This many fill the ring around a target. The rest wait for as long as a member ever does, since changing
/// places all the time would hurt the target no more.
constexpr int full_ring = 5;
/// The floor near a target is checked this often, and it is on a perch after so many checks in a row.
constexpr Ticks perch_check_gap{15};
constexpr int checks_to_perch = 3;
/// A target that rises or falls by more than this between checks is in the air or on a ladder.
constexpr float max_perched_rise_m = 1.2F;
/// A hidden member that has had no news for this share of the pack's memory uses the rest to go and look.
constexpr float hidden_memory_share = 0.75F;

const Patience& patience_of(const Tactics& tactics) {
  return tactics.answers_perches ? usual_patience : long_patience;
}

/// Brings the member's idea of the target up to date with what its pack knows. Returns whether that is enough
/// to act on.
bool learn_of_target(Member& member, const Pack& pack, const TickContext& context) {
  StallEvidence& evidence = member.stall;
  if (pack.engaged) {
    const Target& seen = *context.player(*pack.target);  // This is the tick of the sighting.
    if (!evidence.target || evidence.target->seat != seen.seat) {
      evidence = {.anchor = seen.body.feet};
      member.remedy.reset();
    }
    evidence.target = seen;
    if (std::exchange(evidence.lost_track, false)) evidence.fruitless += cost_of_losing_track;
    return true;
  }
  if (!evidence.target || pack.target != evidence.target->seat || !pack.memory ||
      pack.memory->seat != pack.target) {
    evidence.lost_track = true;
    return false;
  }
  evidence.target->eye += pack.memory->position - evidence.target->body.feet;
  evidence.target->body.feet = pack.memory->position;
  const bool stale = to_seconds(context.now - pack.memory->at) >
                     hidden_memory_share * to_seconds(pack.memory->until - pack.memory->at);
  return !stale || member.goes_to(Purpose::vantage);
}

/// Whether floor that the member can get to lies near enough to the target for the usual approach.
bool has_floor_at_target(const Member& member, const TickContext& context) {
  const Cylinder& body = member.stall.target->body;
  const auto serves = [&](const std::optional<world::NavPoint>& floor) {
    return floor && (member.type->melee() ? reaches(*member.type, floor->position, body, context.tactics)
                                          : glm::distance(floor->position, body.feet) < staying_m);
  };
  return (member.route.has_path() && !member.remedy && serves(member.route.goal)) ||
         serves(
             context.terrain.project_reachable(member.type->agent, member.at, body.feet, {}, member.areas));
}

void start_remedy(Member& member, bool perched, const TickContext& context) {
  if (!member.remedy) member.remedy.emplace();
  member.remedy->perched = perched;
  member.stall.stuck = member.stall.fruitless = {};
  if (member.type->speed > 0) seek_vantage(*member.remedy, context);
}

void watch_for_perch(Member& member, const TickContext& context) {
  StallEvidence& evidence = member.stall;
  const float height = evidence.target->body.feet.y;
  const bool level = std::abs(height - std::exchange(evidence.checked_height, height)) <= max_perched_rise_m;
  const bool shut_out = member.bound_for(Purpose::direct) && member.route.unreachable();
  const bool perched = !member.posted && (shut_out || !has_floor_at_target(member, context));
  evidence.perch_checks = !perched ? 0 : level ? evidence.perch_checks + 1 : 1;
  if (evidence.perch_checks < checks_to_perch) return;
  evidence.perch_checks = 0;
  start_remedy(member, true, context);
  member.remedy->shut_out = shut_out;
}

void watch_perch(Member& member, const TickContext& context) {
  Remedy& remedy = *member.remedy;
  const bool moved = glm::distance(remedy.sought_for, member.stall.target->body.feet) > staying_m;
  if (moved && !remedy.shut_out && has_floor_at_target(member, context)) return member.remedy.reset();
  if (moved || remedy.cover_revision != context.terrain.cover_revision()) seek_vantage(remedy, context);
}

bool is_stuck(const Member& member) {
  if (member.route.under_way() && member.route.next_link() != nullptr) return false;
  if (member.halt == Halt::arrived || member.halt == Halt::unreachable) return true;
  if (member.remedy && member.remedy->place) return false;
  return member.halt == Halt::crowded || member.halt == Halt::player || member.avoidance.circling > 0 ||
         (member.type->melee() && glm::distance(member.position(), member.stall.target->body.feet) <
                                      member.type->attack.reach + throng_m);
}

bool is_ring_full(const Member& member, const Roster& roster, const Tactics& tactics) {
  const auto is_in_ring = [&](const Member& other) {
    return other.active() && other.type->melee() &&
           reaches(*other.type, other.position(), member.stall.target->body, tactics);
  };
  return member.type->melee() && std::ranges::count_if(roster.members, is_in_ring) >= full_ring;
}

void watch_for_stall(Member& member, const Roster& roster, const TickContext& context) {
  StallEvidence& evidence = member.stall;
  const bool at_vantage = member.goes_to(Purpose::vantage);
  if (member.active_attack || context.now < member.attack_ready ||
      (member.remedy && member.remedy->seeking) || (member.remedy && member.remedy->place && !at_vantage)) {
    return;
  }
  evidence.fruitless += decision_interval;
  const Pack& pack = roster.packs[member.pack];
  if ((pack.engaged || at_vantage) && is_stuck(member)) evidence.stuck += decision_interval;
  const Patience& patience = patience_of(context.tactics);
  if (evidence.stuck >= patience.stuck && is_ring_full(member, roster, context.tactics)) evidence.stuck = {};
  if (evidence.stuck < (at_vantage ? patience_at_vantage : patience.stuck) &&
      evidence.fruitless < patience.fruitless) {
    return;
  }
  const bool perched = member.remedy && member.remedy->perched;
  if (pack.engaged || perched) {
    start_remedy(member, perched, context);
  } else if (at_vantage) {
    member.remedy.reset();  // The target has gone from there.
  }
}

void review_stall(Member& member, const Roster& roster, const TickContext& context) {
  if (!learn_of_target(member, roster.packs[member.pack], context)) return member.remedy.reset();
  StallEvidence& evidence = member.stall;
  if (glm::distance(evidence.anchor, evidence.target->body.feet) > staying_m) {
    evidence.anchor = evidence.target->body.feet;
    evidence.stuck = evidence.fruitless = {};
    evidence.blocked_shots = 0;
    if (member.remedy && !member.remedy->perched) member.remedy.reset();
  }
  if (member.goes_to(Purpose::give_way) && context.now >= member.remedy->seek_at) member.remedy.reset();
  if (member.script || member.stunned(context.now) || member.type->speed == 0) return;
  if (context.tactics.answers_perches && context.now % perch_check_gap == Ticks{1}) {
    if (member.remedy && member.remedy->perched) watch_perch(member, context);
    if (!member.remedy) watch_for_perch(member, context);
  }
  if (member.remedy) review_place(member, context);
  if (context.tactics.breaks_stalls) watch_for_stall(member, roster, context);
}

}  // namespace

void review_stalls(Roster& roster, const TickContext& context) {
  if (!context.tactics.breaks_stalls && !context.tactics.answers_perches) return;
  for (Member& member : roster.members) {
    if (member.active()) review_stall(member, roster, context);
  }
}

Aim aim_of(const Member& member, const Tactics& tactics) {
  const int bursts = member.stall.blocked_shots / member.type->attack.shots - patience_of(tactics).bursts;
  return bursts < 0 ? Aim::plain : bursts < careful_bursts ? Aim::careful : Aim::straight;
}

void note_success(Member& member) {
  member.stall.stuck = member.stall.fruitless = {};
  if (!member.remedy) {
    member.stall.blocked_shots = 0;
    return;
  }
  if (member.remedy->place && !member.goes_to(Purpose::vantage)) return;
  // It stays where it has found that it can attack from.
  Remedy& remedy = *member.remedy;
  remedy.seeking.reset();
  remedy.has_attacked = true;
  remedy.failed_searches = 0;
  if (!member.route.finished() || !remedy.place)
    remedy.place = Destination{member.position(), Layer::combat, Purpose::vantage};
}

void note_blocked_shot(Member& member, const TickContext& context) {
  if (!member.stall.target) return;  // An order has cleared it, until the next decision.
  const Aim aim = aim_of(member, context.tactics);
  ++member.stall.blocked_shots;
  if (aim_of(member, context.tactics) == Aim::plain) return;
  // The count steers its aim from here on, so it needs a remedy, with which the count is hashed.
  if (!member.remedy) member.remedy.emplace();
  if (aim != Aim::plain) start_remedy(member, member.remedy->perched, context);
}

}  // namespace packraid::pack
