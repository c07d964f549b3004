#include "cli/levels/report.hpp"

#include <algorithm>
#include <numeric>

#include "content/levels/islands.hpp"
#include "content/sessions/enemy_reach.hpp"

namespace packraid::cli {
namespace {

double area_of(std::span<const world::FloorPolygon> floor) {
  double sum = 0;
  for (const world::FloorPolygon& polygon : floor) sum += polygon.area_m2;
  return sum;
}

AgentReport report_on_agent(std::string name, const world::Level& level, world::Agent agent,
                            double reachable_m2) {
  AgentReport report{std::move(name), level.agents()[agent], reachable_m2};
  for (const world::Link& link : level.links(agent)) ++report.links[static_cast<std::size_t>(link.kind)];
  return report;
}

std::size_t count_spawns_shut_in(const std::shared_ptr<const world::Level>& level, world::Agent agent) {
  const world::Markers& markers = level->markers();
  if (markers.doors.empty() || markers.player_spawns.empty()) return 0;
  const world::Terrain at_start(level);
  world::Terrain opened(level);
  for (std::size_t door = 0; door < markers.doors.size(); ++door) opened.set_door_open(door, true);
  const auto players = at_start.project(agent, markers.player_spawns.front().position);
  world::Path path;
  return std::ranges::count_if(markers.pack_spawns, [&](const world::Marker& spawn) {
    const auto from = at_start.project(agent, spawn.position);
    return from && players &&
           at_start.find_path(agent, *from, *players, path) == world::PathOutcome::blocked &&
           opened.find_path(agent, *from, *players, path) == world::PathOutcome::found;
  });
}

AgentReport report_on_type(const pack::EnemyType& type, const std::shared_ptr<const world::Level>& level,
                           std::span<const world::FloorPolygon> players_floor) {
  const content::EnemyReach enemy(type, level);
  const content::Islands islands(*level, enemy.agent());
  const double own_m2 =
      type.speed > 0 ? islands.area_m2(islands.reached_from(level->markers().pack_spawns)) : 0;
  AgentReport report = report_on_agent(type.name, *level, enemy.agent(), own_m2);
  double shared_m2 = 0;
  for (const world::FloorPolygon& polygon : players_floor) {
    // On stairs, the middle of a polygon's corners can be well off the floor.
    const auto middle = islands.terrain().project(0, polygon.centre, {0.05F, 3});
    shared_m2 += enemy.gets_to(middle ? middle->position : polygon.centre) ? polygon.area_m2 : 0;
  }
  report.share = shared_m2 / std::max(area_of(players_floor), 1e-6);
  report.spawns_shut_in = count_spawns_shut_in(level, enemy.agent());
  return report;
}

}  // namespace

LevelReport report_on(const JudgedLevel& judged) {
  const std::shared_ptr<const world::Level>& level = judged.level;
  const std::span<const float> islands = level->island_areas_m2(0);
  const std::vector<world::FloorPolygon> floor = content::reachable_floor(*level, 0);
  LevelReport report{.level = level,
                     .content = judged.rules ? judged.content : "",
                     .stranded = content::stranded_markers(level),
                     .storeys = content::find_storeys(*level, floor),
                     .traps = content::find_traps(*level),
                     .warnings = judged.warnings,
                     .walkable_m2 = std::accumulate(islands.begin(), islands.end(), 0.0),
                     .reachable_m2 = area_of(floor)};
  report.agents.push_back(
      report_on_agent(judged.rules ? "player" : "walker", *level, 0, report.reachable_m2));
  if (judged.rules) {
    for (const pack::EnemyType& type : judged.rules->enemies)
      report.agents.push_back(report_on_type(type, level, floor));
    report.perches = content::find_perches(*judged.rules, level);
  }
  return report;
}

}  // namespace packraid::cli
