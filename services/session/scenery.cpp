#include "services/session/scenery.hpp"

#include <algorithm>

#include "content/levels/placement.hpp"
#include "content/levels/reach.hpp"
#include "content/levels/storeys.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/session.hpp"
#include "sim/world/shapes.hpp"
#include "wire/frames/play_messages.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_polygons = 20'000;
constexpr float min_top_area_m2 = 0.01F;
/// Shared out among the storeys.
constexpr std::size_t max_wall_lines = 40'000;
/// Above a storey's floor: over its steps, and under its lintels. Just off a round number, on which faces
/// end.
constexpr float wall_slice_m = 1.03F;
/// The cosine of the gentlest slope that is drawn as a wall.
constexpr float max_wall_lean = 0.5F;
constexpr float headroom_m = 2;

template <class Shape>
void keep_largest(std::vector<Shape>& shapes, std::size_t max_count, auto size_of) {
  if (shapes.size() <= max_count) return;
  std::ranges::nth_element(shapes, shapes.begin() + max_count, std::greater(), size_of);
  shapes.resize(max_count);
}

void write_polygon(std::span<const Vec3> corners, v1::Scenery::Polygon& out) {
  for (const Vec3 corner : corners) {
    for (const float metres : {corner.x, corner.y, corner.z}) out.add_corners(metres);
  }
}

/// Roofs get only the room that the faces under `cut_m` leave, however large they are.
void write_tops(const world::Level& level, float cut_m, v1::Scenery& out) {
  const auto area_from_above = [](const world::Triangle& triangle) { return world::area_vector(triangle).y; };
  std::vector<world::Triangle> tops;
  std::ranges::copy_if(
      level.triangles(), std::back_inserter(tops), [](float area) { return area > min_top_area_m2; },
      area_from_above);
  keep_largest(tops, max_polygons, [&](const world::Triangle& top) {
    return std::pair(world::bounds_of(top).min.y < cut_m, area_from_above(top));
  });
  for (const world::Triangle& top : tops) write_polygon(std::array{top.a, top.b, top.c}, *out.add_tops());
}

v1::Scenery scenery_under(const world::Level& level, float cut_m, std::vector<world::FloorPolygon> floor) {
  v1::Scenery scenery;
  const world::Bounds part = content::played_part(level);
  write_polygon(std::array{part.min, part.max}, *scenery.mutable_extent());
  write_tops(level, cut_m, scenery);
  keep_largest(floor, max_polygons, &world::FloorPolygon::area_m2);
  for (const world::FloorPolygon& piece : floor) write_polygon(piece.corners, *scenery.add_floor());
  return scenery;
}

using Line = std::array<Vec2, 2>;

/// Where a face that is too steep to stand on passes through a height.
std::optional<Line> wall_line(const world::Triangle& face, float height_m) {
  Line line{};
  std::size_t ends = 0;
  for (const auto& [a, b] :
       {std::pair(face.a, face.b), std::pair(face.b, face.c), std::pair(face.c, face.a)}) {
    if ((a.y > height_m) != (b.y > height_m))
      line.at(ends++) = flat(a + (b - a) * ((height_m - a.y) / (b.y - a.y)));
  }
  if (ends == 0) return std::nullopt;
  const Vec3 facing = world::area_vector(face);
  return std::abs(facing.y) < max_wall_lean * glm::length(facing) ? std::optional(line) : std::nullopt;
}

void write_walls(const world::Level& level, float height_m, std::size_t max_lines, v1::Scenery::Storey& out) {
  std::vector<Line> lines;
  for (const world::Triangle& face : level.triangles()) {
    if (const std::optional<Line> line = wall_line(face, height_m)) lines.push_back(*line);
  }
  keep_largest(lines, max_lines, [](const Line& line) { return glm::distance(line[0], line[1]); });
  for (const auto& [from, to] : lines) {
    for (const float metres : {from.x, from.y, to.x, to.y}) out.add_walls(metres);
  }
}

float cut_of(const content::Storey& storey) { return std::min(storey.top_m, storey.high_m + headroom_m); }

void write_link(const world::Link& link, v1::RecordedLevel::Link& out) {
  out.set_kind(static_cast<v1::RecordedLevel::Link::Kind>(link.kind));
  wire::write_vector(link.from, *out.mutable_start());
  wire::write_vector(link.to, *out.mutable_end());
  out.set_both_ways(link.both_ways);
}

const char* goal_name(session::Goal goal) {
  if (goal == session::Goal::core) return "core";
  return goal == session::Goal::cleared ? "cleared" : "none";
}

}  // namespace

v1::Scenery scenery_of(const world::Level& level) {
  std::vector<world::FloorPolygon> floor = content::reachable_floor(level, session::player_agent);
  const std::vector<content::Storey> storeys = content::find_storeys(level, floor);
  v1::Scenery scenery = scenery_under(level, cut_of(storeys.back()), std::move(floor));
  for (const content::Storey& storey : storeys) {
    v1::Scenery::Storey& out = *scenery.add_storeys();
    out.set_floor(storey.floor_m);
    out.set_top(std::isfinite(storey.top_m) ? storey.top_m : cut_of(storey));
    out.set_cut(cut_of(storey));
    write_walls(level, storey.floor_m + wall_slice_m, max_wall_lines / storeys.size(), out);
  }
  for (const world::Link& link : level.links()) write_link(link, *scenery.add_links());
  return scenery;
}

v1::Scenery city_scenery_of(const world::Level& level) {
  return scenery_under(level, INFINITY, content::reachable_floor(level, session::player_agent));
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
