#include "content/raids/city_routes.hpp"

#include <fmt/core.h>

#include <array>

#include "content/levels/load.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr world::Agent walker = 0;
// Every event of a raid carries its route.
constexpr std::size_t max_corners = 500;

}  // namespace

std::optional<CityRoutes> CityRoutes::load(const std::filesystem::path& city, const Table& hideout,
                                           int max_nodes, Problems& problems) {
  const std::array sizes{world::AgentSize{}};
  std::shared_ptr<const world::Level> level = load_level(city, sizes, problems);
  if (!level || !hideout.is_text("exit")) return std::nullopt;
  CityRoutes routes(std::move(level), max_nodes);
  const std::optional<world::NavPoint> exit = routes.locate(hideout, "exit", hideout.text("exit"));
  if (!exit) return std::nullopt;
  routes.exit_ = *exit;
  return routes;
}

std::optional<world::NavPoint> CityRoutes::locate(const Table& table, std::string_view key,
                                                  const std::string& name) const {
  const std::vector<world::Marker>& places = terrain_.level().markers().places;
  const world::Marker* place = world::find_marker(places, name);
  if (place == nullptr) {
    std::vector<std::string> known;
    known.reserve(places.size());
    for (const world::Marker& marker : places) known.push_back(marker.name);
    table.error(key, fmt::format("the city has no place {}{}", in_quotes(name), suggest(name, known)));
    return std::nullopt;
  }
  const std::optional<world::NavPoint> point = terrain_.project(walker, place->position);
  if (!point) table.error(key, fmt::format("the place {} is not on the city's navmesh", in_quotes(name)));
  return point;
}

void CityRoutes::measure(const Table& target, raid::Destination& destination) const {
  if (target.has("place") && !target.is_text("place")) return;
  const std::string name = target.text("place", destination.target_id);
  const std::optional<world::NavPoint> goal = locate(target, "place", name);
  if (!goal) return;

  world::Path path;
  const world::PathOutcome outcome =
      terrain_.find_path(walker, exit_, *goal, path, {.most_nodes = max_nodes_, .thorough = true});
  if (outcome == world::PathOutcome::out_of_nodes) {
    target.error(
        "place",
        fmt::format("the search for a route to {} ran out of its {} nodes, so there may still be one; "
                    "raise travel.search_nodes or simplify the city",
                    in_quotes(name), max_nodes_));
  } else if (outcome != world::PathOutcome::found) {
    target.error("place",
                 fmt::format("{} is walled off: no path joins it to the hideout's exit", in_quotes(name)));
  } else if (path.corners.size() > max_corners) {
    target.error("place", fmt::format("the route to {} has {} corners; the limit is {}", in_quotes(name),
                                      path.corners.size(), max_corners));
  } else {
    destination.distance_m = path.length_m;
    for (const Vec3 corner : path.corners) destination.route.push_back({corner.x, corner.y, corner.z});
  }
}

}  // namespace packraid::content
