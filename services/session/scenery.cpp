#include "services/session/scenery.hpp"

#include <algorithm>

#include "content/levels/placement.hpp"
#include "content/levels/reach.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/session.hpp"
#include "sim/world/shapes.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_polygons = 20'000;
constexpr float min_top_area_m2 = 0.01F;

template <class Shape>
void keep_largest(std::vector<Shape>& shapes, auto area_of) {
  if (shapes.size() <= max_polygons) return;
  std::ranges::nth_element(shapes, shapes.begin() + max_polygons, std::greater(), area_of);
  shapes.resize(max_polygons);
}

void write_polygon(std::span<const Vec3> corners, v1::Scenery::Polygon& out) {
  for (const Vec3 corner : corners) {
    for (const float metres : {corner.x, corner.y, corner.z}) out.add_corners(metres);
  }
}

const char* goal_name(session::Goal goal) {
  if (goal == session::Goal::core) return "core";
  return goal == session::Goal::cleared ? "cleared" : "none";
}

}  // namespace

v1::Scenery scenery_of(const world::Level& level) {
  v1::Scenery scenery;
  const world::Bounds part = content::played_part(level);
  write_polygon(std::array{part.min, part.max}, *scenery.mutable_extent());

  const auto area_from_above = [](const world::Triangle& triangle) { return world::area_vector(triangle).y; };
  std::vector<world::Triangle> tops;
  std::ranges::copy_if(
      level.triangles(), std::back_inserter(tops), [](float area) { return area > min_top_area_m2; },
      area_from_above);
  keep_largest(tops, area_from_above);
  for (const world::Triangle& top : tops) write_polygon(std::array{top.a, top.b, top.c}, *scenery.add_tops());

  std::vector<world::FloorPolygon> floor = level.floor(session::player_agent);
  const int island = content::starting_island(level, session::player_agent);
  std::erase_if(floor, [&](const world::FloorPolygon& piece) { return piece.island != island; });
  keep_largest(floor, &world::FloorPolygon::area_m2);
  for (const world::FloorPolygon& piece : floor) write_polygon(piece.corners, *scenery.add_floor());
  return scenery;
}

v1::StageLayout layout_of(const session::Session& session, std::size_t stage) {
  const session::PlayerRules& player = session.rules().player;
  v1::StageLayout layout;
  layout.set_index(stage);
  layout.set_goal(goal_name(session.plan().stages[stage].goal));
  *layout.mutable_cast() = wire::welcome_to(session, Seat());
  layout.set_player_radius(player.radius);
  layout.set_player_shield(player.shield);
  layout.set_player_health(player.health);
  layout.set_revive_ticks(player.revive_time.count());
  layout.set_interact_reach(player.interact_reach);
  return layout;
}

}  // namespace packraid::services
