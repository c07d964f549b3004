#include "sim/world/internal/bake.hpp"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

constexpr float smallest_island_m2 = 0.5F;
constexpr float wall_error_cells = 1.1F;
constexpr float longest_wall_m = 12;
constexpr float height_error_m = 0.08F;
constexpr int merged_surface_cells = 6;  // A floor this close under a surface that is not one still counts.

// Detour reads a tile's "radius" only to look 50 times as far ahead in an any-angle search.
constexpr float look_ahead_radius_m = 4;

/// An agent's size in voxels.
struct Clearance {
  int radius = 0;
  int height = 0;
  int climb = 0;

  friend bool operator==(const Clearance&, const Clearance&) = default;
};

Clearance clearance_of(const AgentSize& size, float cell_m) {
  constexpr float slack = 0.01F;  // 0.6 / 0.2 is 3, whatever floats say.
  return {std::max(1, static_cast<int>(std::ceil(size.radius_m / cell_m - slack))),
          std::max(3, static_cast<int>(std::ceil(size.height_m / cell_height_m - slack))),
          static_cast<int>(size.climb_m / cell_height_m + slack)};
}

Error bake_failed(const Tile& tile) {
  return fail("BAKE_FAILED",
              "Recast could not bake the floor near x = {:.0f}, z = {:.0f}; simplify the mesh there or raise "
              "`cell_size`",
              centre_of(tile.bounds).x, centre_of(tile.bounds).z);
}

Result<TileData> encode(dtNavMeshCreateParams params, const Tile& tile, const Clearance& clearance) {
  params.nvp = DT_VERTS_PER_POLYGON;
  params.tileX = tile.x;
  params.tileY = tile.z;
  params.walkableHeight = clearance.height * cell_height_m;
  // Detour joins the edges of two tiles that come within twice this, which could join a ramp to the floor
  // below.
  params.walkableClimb = clearance.climb * cell_height_m * (tile.ground == Ground::rolling ? 1 : 0.6F);
  params.walkableRadius = look_ahead_radius_m;
  params.ch = cell_height_m;
  unsigned char* bytes = nullptr;
  TileData data;
  if (!dtCreateNavMeshData(&params, &bytes, &data.size)) return bake_failed(tile);
  data.bytes.reset(bytes);
  return data;
}

Result<TileData> bake_level_ground(const Tile& tile, float tile_size_m, const Clearance& clearance) {
  constexpr unsigned short none = RC_MESH_NULL_IDX;
  constexpr unsigned short side = DT_EXT_LINK;
  const unsigned short corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
  const unsigned short square[] = {0, 1, 2, 3, none, none, side, side + 1, side + 2, side + 3, none, none};
  const unsigned short flags = 1;
  const unsigned char area = 0;
  const auto [min, max] = tile.bounds;
  return encode({.verts = corners,
                 .vertCount = 4,
                 .polys = square,
                 .polyFlags = &flags,
                 .polyAreas = &area,
                 .polyCount = 1,
                 .bmin = {min.x, min.y, min.z},
                 .bmax = {max.x, max.y, max.z},
                 .cs = tile_size_m},
                tile, clearance);
}

/// Of a region's floor within two cells of a point, the height nearest to the point's own.
std::optional<float> region_height(const rcCompactHeightfield& open, unsigned short region, Vec3 point) {
  const glm::ivec2 centre = (flat(point) - Vec2(open.bmin[0], open.bmin[2])) / open.cs;
  std::optional<float> nearest;
  for (int z = std::max(centre.y - 2, 0); z <= std::min(centre.y + 2, open.height - 1); ++z) {
    for (int x = std::max(centre.x - 2, 0); x <= std::min(centre.x + 2, open.width - 1); ++x) {
      const rcCompactCell& cell = open.cells[z * open.width + x];
      for (const rcCompactSpan& span : std::span(open.spans + cell.index, cell.count)) {
        const float y = open.bmin[1] + (span.y + 1) * open.ch;
        if (span.reg == region && (!nearest || std::abs(y - point.y) < std::abs(*nearest - point.y)))
          nearest = y;
      }
    }
  }
  return nearest;
}

/// A polygon's edge can stray a cell over the floor above or below, and Recast then takes a height sample
/// from that one. A walker would jump between the two.
void keep_heights_on_their_floor(const rcCompactHeightfield& open, const rcPolyMesh& polygons,
                                 rcPolyMeshDetail& heights) {
  const float other_floor_m = std::max(0.75F, 4 * open.cs);
  for (std::size_t i = 0; i < static_cast<std::size_t>(polygons.npolys); ++i) {
    const unsigned short* polygon = &polygons.polys[2 * i * DT_VERTS_PER_POLYGON];
    const std::size_t corner_count =
        std::find(polygon, polygon + DT_VERTS_PER_POLYGON, RC_MESH_NULL_IDX) - polygon;
    const std::span points(reinterpret_cast<Vec3*>(heights.verts) + heights.meshes[4 * i],
                           heights.meshes[4 * i + 1]);
    if (polygons.regs[i] == RC_MULTIPLE_REGS || points.size() <= corner_count) continue;
    for (Vec3& sample : points.subspan(corner_count)) {
      const Vec3 corner = std::ranges::min(points.first(corner_count), {},
                                           [&](Vec3 at) { return flat_distance(at, sample); });
      const std::optional<float> own = region_height(open, polygons.regs[i], {sample.x, corner.y, sample.z});
      if (own && std::abs(*own - sample.y) > other_floor_m) sample.y = *own;
    }
  }
}

/// The corners of the floor that a shut door certainly bars to a body: no thicker than it, unless Recast
/// needs more cells to make a polygon.
std::array<Vec3, 4> threshold_of(const Cover& door, float radius_m, float cell_m) {
  Vec2 half = flat(door.size) / 2.0F;
  (half.x >= half.y ? half.x : half.y) += radius_m;
  half = glm::max(half, 1.5F * cell_m);
  const Vec2 axis = x_axis_of(door);
  const Vec3 x = Vec3(axis.x, 0, axis.y) * half.x;
  const Vec3 z = Vec3(-axis.y, 0, axis.x) * half.y;
  return {door.position - x - z, door.position + x - z, door.position + x + z, door.position - x + z};
}

/// Of the floor at a point, as the areas' boxes say.
int area_at(const LevelSource& source, Vec3 point) {
  int area = 0;
  for (const AreaVolume& volume : source.areas) {
    if (contains(grown(volume.bounds, {0, 2 * cell_height_m, 0}), point)) area = volume.area;
  }
  return area;
}

/// One tile's triangles as voxels, from which a floor is cut for each agent in turn.
class Voxels {
 public:
  Voxels(const LevelSource& source, const Tiling& tiling, const Tile& tile, int widest_radius)
      : source_(source),
        tile_(tile),
        cell_m_(tiling.tile_size_m / tile.cells),
        border_(tile.ground == Ground::detailed ? widest_radius + 3 : 2) {
    const Bounds bounds = grown(tile.bounds, Vec3(1, 0, 1) * (border_ * cell_m_));
    const int side = tile.cells + 2 * border_;
    if (!rcCreateHeightfield(&context_, solid_, side, side, &bounds.min.x, &bounds.max.x, cell_m_,
                             cell_height_m))
      throw std::bad_alloc();
    for (const std::uint32_t index : tile.triangles) {
      const Triangle& t = source.triangles[index];
      const unsigned char area = tiling.walkable[index] ? RC_WALKABLE_AREA : RC_NULL_AREA;
      if (!rcRasterizeTriangle(&context_, &t.a.x, &t.b.x, &t.c.x, area, solid_, merged_surface_cells))
        throw std::bad_alloc();
    }
    for (int column = 0; column < side * side; ++column) {
      for (rcSpan* span = solid_.spans[column]; span != nullptr; span = span->next) {
        unfiltered_.emplace_back(span, static_cast<unsigned char>(span->area));
      }
    }
  }

  /// Holds no bytes if the agent can stand nowhere in the tile.
  Result<TileData> bake(Clearance clearance) {
    // Coarse cells turn a slope into tall steps, and rolling ground has no real ones.
    if (tile_.ground == Ground::rolling)
      clearance.climb = std::max(clearance.climb, static_cast<int>(1.5F * cell_m_ / cell_height_m));
    rcCompactHeightfield open;
    rcContourSet outlines;
    rcPolyMesh polygons;
    const std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail*)> heights(rcAllocPolyMeshDetail(),
                                                                                 rcFreePolyMeshDetail);
    const bool baked = find_open_floor(clearance, open) &&
                       cut_into_regions(open, mark_doors(clearance, open)) &&
                       rcBuildContours(&context_, open, wall_error_cells,
                                       static_cast<int>(longest_wall_m / cell_m_), outlines);
    if (!baked) return bake_failed(tile_);
    if (outlines.nconts == 0) return TileData{};
    if (!rcBuildPolyMesh(&context_, outlines, DT_VERTS_PER_POLYGON, polygons) ||
        !rcBuildPolyMeshDetail(&context_, polygons, open, std::max(1.0F, 5 * cell_m_), height_error_m,
                               *heights)) {
      return bake_failed(tile_);
    }
    if (polygons.npolys == 0) return TileData{};
    keep_heights_on_their_floor(open, polygons, *heights);
    return encode_polygons(polygons, *heights, clearance);
  }

 private:
  bool find_open_floor(const Clearance& clearance, rcCompactHeightfield& open) {
    for (const auto& [span, area] : unfiltered_) span->area = area;
    const bool detailed = tile_.ground == Ground::detailed;
    rcFilterLowHangingWalkableObstacles(&context_, clearance.climb, solid_);
    if (detailed) rcFilterLedgeSpans(&context_, clearance.height, clearance.climb, solid_);
    rcFilterWalkableLowHeightSpans(&context_, clearance.height, solid_);
    if (!rcBuildCompactHeightfield(&context_, clearance.height, clearance.climb, solid_, open)) return false;
    if (source_.bounds) crop(open, grown(*source_.bounds, {0, cell_height_m, 0}));
    if (detailed && !rcErodeWalkableArea(&context_, clearance.radius, open)) return false;
    for (const AreaVolume& volume : source_.areas) {
      const Bounds bounds = shared(grown(volume.bounds, {0, 2 * cell_height_m, 0}),
                                   grown(tile_.bounds, Vec3(border_ * cell_m_)));
      rcMarkBoxArea(&context_, &bounds.min.x, &bounds.max.x, volume.area, open);
    }
    return true;
  }

  /// Gives the floor under each door polygons of its own, which a search can keep out of. False if there are
  /// none.
  bool mark_doors(const Clearance& clearance, rcCompactHeightfield& open) {
    if (tile_.ground != Ground::detailed) return false;
    bool any = false;
    for (int area = first_door_area; const Door& door : source_.markers.doors) {
      const std::array<Vec3, 4> corners = threshold_of(door.box, clearance.radius * cell_m_, cell_m_);
      Bounds bounds =
          merged(bounds_of(Triangle{corners[0], corners[1], corners[2]}), {corners[3], corners[3]});
      bounds.min.y -= (clearance.height - 2) * cell_height_m;
      bounds.max.y += door.box.size.y - 2 * cell_height_m;
      if (overlap(bounds, tile_.bounds)) {
        rcMarkConvexPolyArea(&context_, &corners[0].x, corners.size(), bounds.min.y, bounds.max.y, area,
                             open);
        any = true;
      }
      ++area;
    }
    return any;
  }

  bool cut_into_regions(rcCompactHeightfield& open, bool has_doors) {
    const int smallest = static_cast<int>(smallest_island_m2 / (cell_m_ * cell_m_));
    const auto reaches = [&](const AreaVolume& volume) { return overlap(volume.bounds, tile_.bounds); };
    // Layers take half the time of a watershed, but run across the borders of areas.
    if (!has_doors && std::ranges::none_of(source_.areas, reaches))
      return rcBuildLayerRegions(&context_, open, border_, smallest);
    return rcBuildDistanceField(&context_, open) &&
           rcBuildRegions(&context_, open, border_, smallest, 50 * smallest);
  }

  void crop(rcCompactHeightfield& open, const Bounds& bounds) const {
    const Vec3 origin{open.bmin[0], open.bmin[1], open.bmin[2]};
    for (int z = 0; z < open.height; ++z) {
      for (int x = 0; x < open.width; ++x) {
        const rcCompactCell& cell = open.cells[z * open.width + x];
        for (int i = cell.index; i < cell.index + cell.count; ++i) {
          const Vec3 offset{(x + 0.5F) * cell_m_, open.spans[i].y * cell_height_m, (z + 0.5F) * cell_m_};
          if (!contains(bounds, origin + offset)) open.areas[i] = RC_NULL_AREA;
        }
      }
    }
  }

  Result<TileData> encode_polygons(rcPolyMesh& polygons, rcPolyMeshDetail& heights,
                                   const Clearance& clearance) const {
    for (int i = 0; i < polygons.npolys; ++i) {
      if (polygons.areas[i] == RC_WALKABLE_AREA) polygons.areas[i] = 0;
      const int door = polygons.areas[i] - first_door_area;
      polygons.flags[i] =
          1U << (door < 0 ? polygons.areas[i] : area_at(source_, source_.markers.doors[door].box.position));
    }
    // Recast rounds floors up to the top of their voxel, and lifts the height mesh by one more.
    for (int i = 0; i < heights.nverts; ++i) heights.verts[3 * i + 1] -= 1.5F * cell_height_m;
    const auto [min, max] = tile_.bounds;
    return encode({.verts = polygons.verts,
                   .vertCount = polygons.nverts,
                   .polys = polygons.polys,
                   .polyFlags = polygons.flags,
                   .polyAreas = polygons.areas,
                   .polyCount = polygons.npolys,
                   .detailMeshes = heights.meshes,
                   .detailVerts = heights.verts,
                   .detailVertsCount = heights.nverts,
                   .detailTris = heights.tris,
                   .detailTriCount = heights.ntris,
                   .bmin = {min.x, min.y - cell_height_m / 2, min.z},
                   .bmax = {max.x, max.y, max.z},
                   .cs = cell_m_,
                   .buildBvTree = true},
                  tile_, clearance);
  }

  const LevelSource& source_;
  const Tile& tile_;
  float cell_m_;
  int border_;
  rcContext context_{false};
  rcHeightfield solid_;
  std::vector<std::pair<rcSpan*, unsigned char>> unfiltered_;
};

}  // namespace

Result<std::vector<std::shared_ptr<const NavMesh>>> bake_navmeshes(const LevelSource& source,
                                                                   const Tiling& tiling,
                                                                   std::span<const AgentSize> agents) {
  std::vector<Clearance> distinct;
  std::vector<std::size_t> kind_of_agent;
  for (const AgentSize& size : agents) {
    const Clearance clearance = clearance_of(size, tiling.cell_size_m);
    kind_of_agent.push_back(std::ranges::find(distinct, clearance) - distinct.begin());
    if (kind_of_agent.back() == distinct.size()) distinct.push_back(clearance);
  }
  const int widest_radius = std::ranges::max(distinct, {}, &Clearance::radius).radius;

  std::vector<std::vector<TileData>> baked(distinct.size());
  for (const Tile& tile : tiling.tiles) {
    std::optional<Voxels> voxels;
    if (tile.ground != Ground::level) voxels.emplace(source, tiling, tile, widest_radius);
    for (std::size_t kind = 0; kind < distinct.size(); ++kind) {
      Result<TileData> data =
          voxels ? voxels->bake(distinct[kind]) : bake_level_ground(tile, tiling.tile_size_m, distinct[kind]);
      if (!data) return data.error();
      if (data->bytes) baked[kind].push_back(*std::move(data));
    }
  }

  std::vector<std::shared_ptr<const NavMesh>> by_kind;
  by_kind.reserve(baked.size());
  for (std::vector<TileData>& tiles : baked)
    by_kind.push_back(TRY(NavMesh::assemble(std::move(tiles), tiling.origin, tiling.tile_size_m)));
  std::vector<std::shared_ptr<const NavMesh>> by_agent;
  by_agent.reserve(agents.size());
  for (const std::size_t kind : kind_of_agent) by_agent.push_back(by_kind[kind]);
  return by_agent;
}

}  // namespace packraid::world
