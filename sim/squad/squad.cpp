#include "sim/squad/squad.hpp"

#include <algorithm>

#include "sim/core/state_hash.hpp"
#include "sim/squad/choice.hpp"
#include "sim/squad/places.hpp"

namespace packraid::squad {
namespace {

/// How near a leader must be to loot. If it can come no nearer, twice this will do.
constexpr float arms_length = 1.5F;
constexpr Ticks shun_time = std::chrono::seconds(20);

bool is_reached(Squad& squad, const Trooper& leader, const Situation& situation) {
  const Objective& objective = *squad.objective;
  const float distance = glm::distance(leader.at.position, objective.position);
  const bool arrived = leader.trip == Trip::arrived;
  if (objective.kind == Kind::loot) return distance <= arms_length * (arrived ? 2 : 1);
  const bool there = distance <= situation.settings.reach || arrived;
  if (objective.kind != Kind::hold) return there;
  if (!there) squad.holding_since.reset();
  if (there && !squad.holding_since) squad.holding_since = situation.now;
  return there && situation.now - *squad.holding_since >= situation.settings.hold_time;
}

std::optional<ObjectiveEnd> ending_of(Squad& squad, const Trooper& leader, const Situation& situation) {
  if (situation.catalog.find(squad.objective->id) == nullptr) return ObjectiveEnd::invalidated;
  if (!squad.busy && is_reached(squad, leader, situation)) return ObjectiveEnd::reached;
  const bool out_of_reach = leader.trip == Trip::arrived && squad.objective->kind == Kind::loot;
  if (!leader.place || leader.trip == Trip::unreachable || out_of_reach) return ObjectiveEnd::invalidated;
  if (situation.now - squad.chosen_at >= situation.settings.timeout) return ObjectiveEnd::timed_out;
  return std::nullopt;
}

std::optional<Looting> end_objective(Squad& squad, const Trooper& leader, ObjectiveEnd ending,
                                     const Situation& situation) {
  const Objective objective = *squad.objective;
  squad.objective.reset();
  ++squad.endings[static_cast<std::size_t>(ending)];
  *std::ranges::min_element(squad.shunned, {}, &Shunned::until) = {objective.id, situation.now + shun_time};
  if (ending != ObjectiveEnd::reached || !objective.entity) return std::nullopt;
  situation.catalog.remove(*objective.entity);
  if (objective.kind != Kind::loot) return std::nullopt;
  return Looting{leader.id, *objective.entity};
}

void take_objective(Squad& squad, const Situation& situation) {
  squad.objective = choose_objective(squad, situation);
  squad.chosen_at = situation.now;
  squad.holding_since.reset();
}

/// Changes when the objective does, or who is there to take part.
std::uint64_t fingerprint(const Squad& squad) {
  StateHash hash;
  if (squad.objective) hash.add(squad.objective->id, squad.chosen_at);
  for (const Trooper& trooper : squad.troopers)
    hash.add(trooper.id, trooper.present, trooper.agent, trooper.areas);
  return hash.value();
}

void refresh_places(Squad& squad, const Situation& situation) {
  const std::uint64_t current = fingerprint(squad);
  if (current == squad.placed_for) return;
  squad.placed_for = current;
  give_places(squad, situation);
}

}  // namespace

const Trooper* Squad::leader() const {
  const auto found = std::ranges::find_if(troopers, &Trooper::present);
  return found == troopers.end() ? nullptr : &*found;
}

std::optional<Looting> decide(Squad& squad, const Situation& situation) {
  const Trooper* leader = squad.leader();
  if (leader == nullptr) {
    squad.objective.reset();
    return std::nullopt;
  }
  refresh_places(squad, situation);  // A new leader is judged by its own walk, not by its old place.
  std::optional<Looting> looting;
  if (const auto ending = squad.objective ? ending_of(squad, *leader, situation) : std::nullopt) {
    looting = end_objective(squad, *leader, *ending, situation);
  }
  if (!squad.objective && !squad.busy && situation.settings.objectives) take_objective(squad, situation);
  refresh_places(squad, situation);
  apply_leash(squad, situation.settings);
  return looting;
}

}  // namespace packraid::squad
