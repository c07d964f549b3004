#include "sim/squad/internal/choice.hpp"

#include <algorithm>

namespace packraid::squad {
namespace {

/// At full aggressiveness, loot outweighs anything else by about this much.
constexpr double greediest = 1e9;

/// What the settings make of a kind's priorities. Zero switches it off.
double appetite(Kind kind, const Settings& settings) {
  const double greed = settings.loot_aggressiveness;
  switch (kind) {
    case Kind::loot:
      return settings.loot ? greed / std::max(1 - greed, 1 / greediest) : 0;
    case Kind::poi:
      return settings.poi ? 1 : 0;
    case Kind::hold:
      return settings.hold ? 1 : 0;
    case Kind::hunt:
      return settings.hunt ? 1 : 0;
    case Kind::reposition:
      break;
  }
  return 1;
}

double weight_of(const Objective& objective, const Squad& squad, const SquadContext& context) {
  const bool shunned = std::ranges::any_of(squad.shunned, [&](const RecentObjective& entry) {
    return entry.id == objective.id && context.now < entry.until;
  });
  // Going to where it already stands would end at once, unless there is something to do there.
  const bool pointless = objective.kind != Kind::loot && objective.kind != Kind::hold &&
                         is_near(*squad.leader(), objective, context);
  return shunned || pointless ? 0 : objective.priority * appetite(objective.kind, context.settings);
}

bool is_taken(const Objective& objective, std::span<const Squad> squads) {
  return std::ranges::any_of(
      squads, [&](const Squad& squad) { return squad.objective && squad.objective->id == objective.id; });
}

/// Draws in one pass, with no list of weights: each candidate replaces the choice so far with its share of
/// the total.
std::optional<Objective> draw(Squad& squad, const SquadContext& context, bool only_free) {
  std::optional<Objective> choice;
  double total = 0;
  for (const Objective& objective : context.catalog.objectives()) {
    const double weight = weight_of(objective, squad, context);
    if (weight <= 0 || (only_free && is_taken(objective, context.squads))) continue;
    total += weight;
    if (squad.random.chance(weight / total)) choice = objective;
  }
  return choice;
}

}  // namespace

bool would_strand(const SquadMember& member, const world::NavPoint& place, const SquadContext& context) {
  const world::Terrain& terrain = context.terrain;
  if (terrain.leads_to(member.agent, place, member.at)) return false;
  const Objective* first = nullptr;
  for (const Objective& objective : context.catalog.objectives()) {
    if (objective.entity || objective.priority * appetite(objective.kind, context.settings) <= 0) continue;
    const auto floor = terrain.project_reachable(member.agent, place, objective.position, {}, member.areas);
    if (!floor || !terrain.leads_to(member.agent, *floor, place)) continue;
    if (first == nullptr) first = &objective;
    if (glm::distance(first->position, objective.position) > context.settings.reach) return false;
  }
  return true;
}

std::optional<Objective> choose_objective(Squad& squad, const SquadContext& context) {
  if (!context.settings.sharing) {
    if (const auto free = draw(squad, context, true)) return free;
  }
  return draw(squad, context, false);
}

}  // namespace packraid::squad
