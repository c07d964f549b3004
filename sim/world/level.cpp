#include "sim/world/level.hpp"

#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/world/internal/bake.hpp"
#include "sim/world/internal/geometry.hpp"
#include "sim/world/internal/link_finding.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

/// False for NaN too.
bool within(float value, float low, float high) { return value >= low && value <= high; }
bool within(Vec3 v, float low, float high) { return contains({Vec3(low), Vec3(high)}, v); }
bool in_range(Vec3 point) { return within(point, -farthest_coordinate_m, farthest_coordinate_m); }

Status check_agents(std::span<const AgentSize> agents) {
  if (agents.empty() || agents.size() > max_agent_sizes) {
    return fail("BAD_AGENT_SIZE", "a level is baked for 1 to {} agent sizes, not {}", max_agent_sizes,
                agents.size());
  }
  for (const AgentSize& size : agents) {
    if (!within(size.drop_m, 0, max_drop_m) || !within(size.leap_m, 0, max_leap_m) ||
        !within(size.leap_height_m, 0, max_leap_m)) {
      return fail(
          "BAD_AGENT_SIZE",
          "an agent has drop {}, leap {} and leap height {}; they must be 0 to {}, 0 to {} and 0 to {} m",
          size.drop_m, size.leap_m, size.leap_height_m, max_drop_m, max_leap_m, max_leap_m);
    }
    const auto [radius, height, climb] = std::array{size.radius_m, size.height_m, size.climb_m};
    if (within(radius, 0.01F, 5) && within(height, 0.1F, 12) && within(climb, 0, 5)) continue;
    return fail(
        "BAD_AGENT_SIZE",
        "an agent has radius {}, height {} and climb {}; they must be 0.01 to 5, 0.1 to 12 and 0 to 5 m",
        radius, height, climb);
  }
  return {};
}

Status check_source(const LevelSource& source) {
  if (source.triangles.empty()) return fail("LEVEL_EMPTY", "the level has no triangles");
  if (source.triangles.size() > max_triangles) {
    return fail("LEVEL_TOO_DETAILED", "the level has {} triangles; the limit is {}", source.triangles.size(),
                max_triangles);
  }
  for (const Triangle& t : source.triangles) {
    if (in_range(t.a) && in_range(t.b) && in_range(t.c)) continue;
    return fail("LEVEL_TOO_WIDE",
                "a triangle is not within {} m of the origin; check `scale`, or move the level to the origin",
                farthest_coordinate_m);
  }
  const auto numbered = [](const AreaVolume& volume) { return volume.area >= 1 && volume.area <= 15; };
  if (!std::ranges::all_of(source.areas, numbered))
    return fail("BAD_LEVEL", "areas are numbered from 1 to 15");
  if (source.markers.cover.size() > max_cover)
    return fail("TOO_MUCH_COVER", "a level has at most {} pieces of cover", max_cover);
  const std::vector<Door>& doors = source.markers.doors;
  if (doors.size() > max_doors || doors.size() + source.markers.cover.size() > max_cover) {
    return fail("TOO_MUCH_COVER", "a level has at most {} doors, and {} doors and pieces of cover together",
                max_doors, max_cover);
  }
  for (const Door& door : doors) TRY(check_cover(door.box));
  if (source.links.size() > max_level_links)
    return fail("BAD_LEVEL", "a level has at most {} links and ladders", max_level_links);
  for (const Link& link : source.links) {
    if (!in_range(link.from) || !in_range(link.to))
      return fail("BAD_LEVEL", "a link does not lie within {} m of the origin", farthest_coordinate_m);
  }
  for (const Cover& cover : source.markers.cover) TRY(check_cover(cover));
  return {};
}

std::uint64_t hash_of_geometry(const LevelSource& source) {
  StateHash hash;
  hash.add(source.triangles.size(), source.areas.size(), source.cell_size_m, source.max_slope_deg);
  for (const Triangle& triangle : source.triangles) hash.add(triangle.a, triangle.b, triangle.c);
  for (const AreaVolume& volume : source.areas) hash.add(volume.bounds.min, volume.bounds.max, volume.area);
  if (source.bounds) hash.add(source.bounds->min, source.bounds->max);
  for (const auto& [kind, from, to, both_ways, name] : source.links)
    hash.add(kind, from, to, both_ways, std::string_view(name));
  return hash.value();
}

void add_markers(StateHash& hash, const Markers& markers) {
  for (const auto list : marker_lists) {
    hash.add((markers.*list).size());
    for (const Marker& marker : markers.*list) {
      hash.add(marker.position, std::string_view(marker.name), marker.priority, marker.items.size());
      for (const std::string_view item : marker.items) hash.add(item);
    }
  }
  for (const Cover& cover : markers.cover) {
    hash.add(cover.position, cover.size, cover.yaw_rad);
    if (cover.fixed) hash.add(cover.fixed);  // Clients and recordings know other levels by a hash without it.
  }
  for (const auto& [box, name, open] : markers.doors)
    hash.add(box.position, box.size, box.yaw_rad, std::string_view(name), open);
}

std::unique_ptr<const LinkGraph> bake_links(const Geometry& geometry, Agent agent) {
  std::vector<NavLink> links = fit_written_links(geometry, agent);
  find_links(geometry, agent, links);
  if (links.empty()) return nullptr;
  return std::make_unique<const LinkGraph>(*geometry.navmeshes[agent], std::move(links));
}

}  // namespace

Status check_cover(const Cover& cover) {
  if (in_range(cover.position) && within(cover.size, 0.05F, 100) && std::isfinite(cover.yaw_rad)) return {};
  return fail("BAD_COVER", "cover needs a finite position and yaw, and sides of 0.05 to 100 m");
}

const Marker* find_marker(std::span<const Marker> markers, std::string_view name) {
  const auto found = std::ranges::find(markers, lower_case(name), &Marker::name);
  return found == markers.end() ? nullptr : &*found;
}

Result<std::shared_ptr<const Level>> Level::bake(LevelSource source, std::span<const AgentSize> agents) {
  TRY(check_agents(agents));
  TRY(check_source(source));
  const Tiling tiling =
      TRY(cut_into_tiles(source, std::ranges::max(agents, {}, &AgentSize::radius_m).radius_m));
  auto geometry = std::make_shared<Geometry>();
  geometry->navmeshes = TRY(bake_navmeshes(source, tiling, agents));
  geometry->hash = hash_of_geometry(source);
  Markers markers = std::exchange(source.markers, {});
  geometry->source = std::move(source);
  geometry->bounds = tiling.bounds;
  geometry->cell_size_m = tiling.cell_size_m;
  geometry->agents.assign(agents.begin(), agents.end());
  geometry->sight = std::make_unique<SightScene>(geometry->source.triangles);
  for (const Door& door : markers.doors) geometry->doors.push_back(door.box);
  for (Agent agent = 0; agent < agents.size(); ++agent)
    geometry->links.push_back(bake_links(*geometry, agent));
  return std::make_shared<const Level>(std::move(geometry), std::move(markers));
}

Level::Level(std::shared_ptr<const Geometry> geometry, Markers markers)
    : geometry_(std::move(geometry)), markers_(std::move(markers)) {
  StateHash hash;
  add_markers(hash.add(geometry_->hash), markers_);
  hash_ = hash.value();
}

std::shared_ptr<const Level> Level::with_markers(Markers markers) const {
  const auto is_baked = [&](const Door& door) { return geometry_->door_at(door.box).has_value(); };
  if (!std::ranges::all_of(markers.doors, is_baked)) {
    LevelSource with_doors = geometry_->source;
    with_doors.markers.doors = markers.doors;
    // If that fails, the doors still block as cover does.
    if (const auto baked = bake(std::move(with_doors), agents()))
      return std::make_shared<const Level>((*baked)->geometry_, std::move(markers));
  }
  return std::make_shared<const Level>(geometry_, std::move(markers));
}

LevelSource Level::source() const {
  LevelSource source = geometry_->source;
  source.markers = markers_;
  return source;
}

const std::string& Level::name() const { return geometry_->source.name; }
Bounds Level::bounds() const { return geometry_->bounds; }
std::span<const Triangle> Level::triangles() const { return geometry_->source.triangles; }
void Level::triangles_in(const Bounds& bounds, std::vector<const Triangle*>& found) const {
  geometry_->sight->triangles_in(bounds, found);
}
std::span<const Link> Level::links() const { return geometry_->source.links; }
std::span<const AreaVolume> Level::areas() const { return geometry_->source.areas; }
float Level::cell_size_m() const { return geometry_->cell_size_m; }
std::span<const AgentSize> Level::agents() const { return geometry_->agents; }

std::optional<Agent> Level::agent_of(const AgentSize& size) const {
  const auto found = std::ranges::find(geometry_->agents, size);
  if (found == geometry_->agents.end()) return {};
  return found - geometry_->agents.begin();
}

std::span<const float> Level::island_areas_m2(Agent agent) const {
  return geometry_->navmeshes[agent]->island_areas_m2();
}
std::vector<FloorPolygon> Level::floor(Agent agent) const { return geometry_->navmeshes[agent]->floor(); }

std::vector<Link> Level::links(Agent agent) const {
  std::vector<Link> all;
  if (!geometry_->links[agent]) return all;
  for (const NavLink& link : geometry_->links[agent]->links()) {
    all.push_back({.kind = link.curve.kind, .from = link.curve.from, .to = link.curve.to});
    if (link.written != nullptr) all.back().name = link.written->name;
  }
  return all;
}

}  // namespace packraid::world
