#include "netsim/bots/skills/route.hpp"

#include <algorithm>

#include "sim/session/movement.hpp"

namespace packraid::netsim {
namespace {

using session::player_agent;

constexpr int steps_between_paths = 15;
/// Frames round positions to a centimetre.
constexpr float near_enough_m = 0.03F;

}  // namespace

bool find_player_path(const world::Terrain& terrain, Vec3 from, Vec3 goal, world::Path& path,
                      world::Reach around_goal, const world::PathOptions& search) {
  const std::optional<world::NavPoint> start = terrain.project(player_agent, from);
  const std::optional<world::NavPoint> end =
      start ? terrain.project_reachable(player_agent, *start, goal, around_goal) : std::nullopt;
  return end && terrain.find_path(player_agent, *start, *end, path, search) == world::PathOutcome::found;
}

std::optional<Vec2> Route::toward(const world::Terrain& terrain, Vec3 from, Vec3 goal, float within_m) {
  const bool is_stale = path_.corners.empty() || goal != goal_ || ++age_ >= steps_between_paths;
  if (is_stale && !plan(terrain, from, goal)) return std::nullopt;
  const auto is_last = [&] { return next_corner_ + 1 == path_.corners.size(); };
  while (!is_last() && flat_distance(from, path_.corners[next_corner_]) < near_enough_m) ++next_corner_;

  const Vec2 way = flat(path_.corners[next_corner_] - from);
  const float left_m = glm::length(way) - (is_last() ? within_m : 0);
  if (left_m < near_enough_m) return Vec2();
  return glm::normalize(way) * std::min(1.0F, left_m / step_m_);
}

bool Route::plan(const world::Terrain& terrain, Vec3 from, Vec3 goal) {
  path_.corners.clear();
  goal_ = goal;
  next_corner_ = age_ = 0;
  return find_player_path(terrain, from, goal, path_, {}, {.most_nodes = world::max_search_nodes});
}

}  // namespace packraid::netsim
