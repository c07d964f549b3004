#include "netsim/scenario/goal.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::netsim {
namespace {

Result<Goal> at_marker(Goal goal, const world::Markers& markers) {
  std::vector<std::string> names;
  for (const auto list : world::marker_lists) {
    for (const world::Marker& marker : markers.*list) {
      if (marker.name.empty()) continue;
      names.push_back(marker.name);
      if (marker.name != goal.name) continue;
      goal.kind = Goal::point;
      goal.position = marker.position;
      return goal;
    }
  }
  return fail("BAD_SCENARIO", "the level has no marker called {}{}", in_quotes(goal.name),
              suggest(goal.name, names));
}

}  // namespace

Result<Goal> find_in_level(Goal goal, const world::Level& level) {
  if (goal.kind == Goal::marker) return at_marker(std::move(goal), level.markers());
  std::vector<std::string> names;
  if (goal.kind == Goal::door) {
    for (const world::Door& door : level.markers().doors) names.push_back(door.name);
  } else if (goal.kind == Goal::ladder) {
    for (const world::Link& link : level.links())
      names.push_back(link.kind == world::LinkKind::ladder ? link.name : "");
  } else {
    return goal;
  }
  goal.index = std::ranges::find(names, goal.name) - names.begin();
  if (!goal.name.empty() && goal.index < names.size()) return goal;
  std::erase(names, "");
  return fail("BAD_SCENARIO", "the level has no {} called {}{}", goal.kind == Goal::door ? "door" : "ladder",
              in_quotes(goal.name), suggest(goal.name, names));
}

}  // namespace packraid::netsim
