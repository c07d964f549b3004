#include "sim/squad/internal/squad.hpp"

#include <algorithm>

#include "sim/core/state_hash.hpp"
#include "sim/squad/internal/choice.hpp"
#include "sim/squad/internal/places.hpp"

namespace packraid::squad {
namespace {

/// How near a leader must be to loot. If it can come no nearer, twice this will do.
constexpr float loot_reach_m = 1.5F;
/// For which an objective that ended is not picked again, so that a squad does not shuttle between two.
constexpr Ticks shun_time = std::chrono::seconds(20);
/// Floors further apart than this are different storeys.
constexpr float storey_gap_m = 2;

bool is_reached(Squad& squad, const SquadMember& leader, const SquadContext& context) {
  const Objective& objective = *squad.objective;
  const float distance = glm::distance(leader.at.position, objective.position);
  const bool arrived = leader.trip == Trip::arrived;
  if (objective.kind == Kind::loot) return distance <= loot_reach_m * (arrived ? 2 : 1);
  const bool there = is_near(leader, objective, context) || arrived;
  if (objective.kind != Kind::hold) return there;
  if (!there) squad.holding_since.reset();
  if (there && !squad.holding_since) squad.holding_since = context.now;
  return there && context.now - *squad.holding_since >= context.settings.hold_time;
}

std::optional<ObjectiveEnd> ending_of(Squad& squad, const SquadMember& leader, const SquadContext& context) {
  if (context.catalog.find(squad.objective->id) == nullptr) return ObjectiveEnd::invalidated;
  if (!squad.busy && is_reached(squad, leader, context)) return ObjectiveEnd::reached;
  const bool out_of_reach = leader.trip == Trip::arrived && squad.objective->kind == Kind::loot;
  if (!leader.place || leader.trip == Trip::unreachable || out_of_reach) return ObjectiveEnd::invalidated;
  if (context.now - squad.chosen_at >= context.settings.timeout) return ObjectiveEnd::timed_out;
  return std::nullopt;
}

std::optional<Looting> end_objective(Squad& squad, const SquadMember& leader, ObjectiveEnd ending,
                                     const SquadContext& context) {
  const Objective objective = *squad.objective;
  squad.objective.reset();
  ++squad.endings[static_cast<std::size_t>(ending)];
  *std::ranges::min_element(squad.shunned, {}, &RecentObjective::until) = {objective.id,
                                                                           context.now + shun_time};
  if (ending != ObjectiveEnd::reached || !objective.entity) return std::nullopt;
  context.catalog.remove(*objective.entity);
  if (objective.kind != Kind::loot) return std::nullopt;
  return Looting{leader.id, *objective.entity};
}

void take_objective(Squad& squad, const SquadContext& context) {
  squad.objective = choose_objective(squad, context);
  squad.chosen_at = context.now;
  squad.holding_since.reset();
}

/// Changes when the objective does, or who is there to take part.
std::uint64_t fingerprint(const Squad& squad) {
  StateHash hash;
  if (squad.objective) hash.add(squad.objective->id, squad.chosen_at);
  for (const SquadMember& member : squad.members)
    hash.add(member.id, member.present, member.agent, member.areas);
  return hash.value();
}

void refresh_places(Squad& squad, const SquadContext& context) {
  const std::uint64_t current = fingerprint(squad);
  if (current == squad.placed_for) return;
  squad.placed_for = current;
  give_places(squad, context);
}

}  // namespace

const SquadMember* Squad::leader() const {
  const auto found = std::ranges::find_if(members, &SquadMember::present);
  return found == members.end() ? nullptr : &*found;
}

bool is_near(const SquadMember& leader, const Objective& objective, const SquadContext& context) {
  const Vec3 line = objective.position - leader.at.position;
  return glm::length(line) <= context.settings.reach &&
         (!context.tells_storeys_apart || std::abs(line.y) <= storey_gap_m);
}

std::optional<Looting> decide(Squad& squad, const SquadContext& context) {
  const SquadMember* leader = squad.leader();
  if (leader == nullptr) {
    squad.objective.reset();
    return std::nullopt;
  }
  refresh_places(squad, context);  // A new leader is judged by its own walk, not by its old place.
  std::optional<Looting> looting;
  if (const auto ending = squad.objective ? ending_of(squad, *leader, context) : std::nullopt) {
    looting = end_objective(squad, *leader, *ending, context);
  }
  if (!squad.objective && !squad.busy && context.settings.objectives) take_objective(squad, context);
  refresh_places(squad, context);
  apply_leash(squad, context.settings);
  return looting;
}

}  // namespace packraid::squad
