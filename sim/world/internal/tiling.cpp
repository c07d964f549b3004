#include "sim/world/internal/tiling.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <tuple>

#include "sim/core/fail.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/try.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

constexpr int max_tiles = 4096;
constexpr float tile_height_m = 400;  // Recast counts heights in 13 bits.
constexpr int fewest_cells = 16;

// Budgets in voxel columns. They keep the widest level's bake to seconds.
constexpr double finest_budget = 1e6;
constexpr double detailed_budget = 5e6;
constexpr double rolling_budget = 2e6;
constexpr double max_cells = 40e6;
constexpr double max_cells_drawn = 250e6;
constexpr double max_tile_visits = 30e6;

enum class Facing : std::uint8_t { up, down, sideways, none };

Facing facing_of(const Triangle& triangle, float min_rise) {
  const Vec3 normal = area_vector(triangle);
  const float area = glm::length(normal);
  if (area == 0) return Facing::none;
  if (std::abs(normal.y) < min_rise * area) return Facing::sideways;
  return normal.y > 0 ? Facing::up : Facing::down;
}

/// The tiles as squares seen from above, each with a margin in which geometry still shapes its floor.
class Grid {
 public:
  Grid(const Bounds& bounds, float widest_radius_m)
      // Walls tend to stand at round coordinates, where rounding would decide which cell they fall in.
      : origin_(glm::floor(flat(bounds.min)) - 0.05F) {
    const Vec2 extent = flat(bounds.max) - origin_;
    do {
      size_ += 8;
      count_ = glm::ivec2(extent / size_) + 1;
    } while (count_.x * count_.y > max_tiles);
    margin_ = widest_radius_m + std::max(1.0F, size_ / 12);
    for (int z = 0; z < count_.y; ++z) {
      for (int x = 0; x < count_.x; ++x) tiles.push_back({.x = x, .z = z});
    }
  }

  float size() const { return size_; }
  Vec2 corner(int x, int z) const { return origin_ + Vec2(x, z) * size_; }
  bool overworked() const { return visits_ > max_tile_visits; }

  /// Visits the tiles that a triangle touches. It may be as thin as a line.
  template <class Visit>
  void for_each_touched(const Triangle& triangle, Visit visit) {
    const Bounds bounds = bounds_of(triangle);
    const glm::ivec2 first = glm::max(index_of(flat(bounds.min) - margin_), 0);
    const glm::ivec2 last = glm::min(index_of(flat(bounds.max) + margin_), count_ - 1);
    for (int z = first.y; z <= last.y && !overworked(); ++z) {
      for (int x = first.x; x <= last.x; ++x) {
        ++visits_;
        if (touches(triangle, corner(x, z) + size_ / 2)) visit(tiles[z * count_.x + x]);
      }
    }
  }

  std::vector<Tile> tiles;

 private:
  glm::ivec2 index_of(Vec2 point) const { return glm::floor((point - origin_) / size_); }

  bool touches(const Triangle& triangle, Vec2 centre) const {
    const Vec2 corners[] = {flat(triangle.a) - centre, flat(triangle.b) - centre, flat(triangle.c) - centre};
    for (int i = 0; i < 3; ++i) {
      const Vec2 edge = corners[(i + 1) % 3] - corners[i];
      const float reach = (size_ / 2 + margin_) * (std::abs(edge.x) + std::abs(edge.y));
      const float near = cross(edge, corners[i]);
      const float far = cross(edge, corners[(i + 2) % 3]);
      if (std::min(near, far) > reach || std::max(near, far) < -reach) return false;
    }
    return true;
  }

  Vec2 origin_;
  float size_ = 8;
  glm::ivec2 count_{};
  float margin_ = 0;
  double visits_ = 0;
};

/// Marks the tiles in which a gentle surface ends: at an edge that no like triangle runs back along.
void mark_surface_ends(const std::vector<Triangle>& triangles, const std::vector<Facing>& facings,
                       Grid& grid) {
  struct Edge {
    std::uint64_t key;
    std::uint32_t corner;
    int direction;
  };
  const auto ends = [&](std::uint32_t corner) {
    const Triangle& t = triangles[corner / 3];
    const Vec3 corners[] = {t.a, t.b, t.c};
    return std::pair(corners[corner % 3] + 0.0F,
                     corners[(corner + 1) % 3] + 0.0F);  // Adding 0 turns -0 into 0.
  };
  std::vector<Edge> edges;
  for (std::uint32_t corner = 0; corner < 3 * triangles.size(); ++corner) {
    const Facing facing = facings[corner / 3];
    if (facing != Facing::up && facing != Facing::down) continue;
    const auto [a, b] = ends(corner);
    const bool forward = std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
    edges.push_back(
        {StateHash().add(facing, forward ? a : b, forward ? b : a).value(), corner, forward ? 1 : -1});
  }
  std::ranges::sort(edges, {}, &Edge::key);
  int balance = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    balance += edges[i].direction;
    if (balance == 0 || (i + 1 < edges.size() && edges[i + 1].key == edges[i].key)) continue;
    const auto [a, b] = ends(edges[i].corner);
    grid.for_each_touched({a, b, b}, [](Tile& tile) { tile.ground = Ground::detailed; });
    balance = 0;
  }
}

float median_height(const std::vector<Triangle>& triangles) {
  std::vector<float> heights;
  heights.reserve(triangles.size());
  for (const Triangle& triangle : triangles) heights.push_back(centre_of(triangle).y);
  const auto middle = heights.begin() + std::ssize(heights) / 2;
  std::ranges::nth_element(heights, middle);
  return *middle;
}

/// Gives a tile with a walkable triangle its bounds and its final kind of ground.
void survey(Tile& tile, const LevelSource& source, const Tiling& tiling, const Grid& grid,
            float usual_height) {
  float lowest_floor = INFINITY;
  float lowest = INFINITY;
  float highest = -INFINITY;
  for (const std::uint32_t index : tile.triangles) {
    const Bounds bounds = bounds_of(source.triangles[index]);
    if (tiling.walkable[index]) lowest_floor = std::min(lowest_floor, bounds.min.y);
    lowest = std::min(lowest, bounds.min.y);
    highest = std::max(highest, bounds.max.y);
  }
  const Vec2 min = grid.corner(tile.x, tile.z);
  const Vec2 max = grid.corner(tile.x + 1, tile.z + 1);
  tile.bounds = {{min.x, lowest_floor, min.y}, {max.x, highest, max.y}};

  const bool cropped = source.bounds && !(contains(*source.bounds, tile.bounds.min) &&
                                          contains(*source.bounds, tile.bounds.max));
  const auto reaches = [&](const AreaVolume& volume) { return overlap(volume.bounds, tile.bounds); };
  if (cropped || std::ranges::any_of(source.areas, reaches)) tile.ground = Ground::detailed;
  if (tile.ground == Ground::rolling && highest - lowest_floor < cell_height_m / 2) {
    tile.ground = Ground::level;
    return;
  }
  // A tile that is too tall for Recast keeps the heights nearest to the rest of the level.
  const float top = std::min(highest, std::max(usual_height + tile_height_m / 2, lowest + tile_height_m));
  const float bottom = std::max(lowest, top - tile_height_m);
  // Half a cell off, so that floors at round heights come out exact.
  tile.bounds.min.y = (std::floor(bottom / cell_height_m) - 1.5F) * cell_height_m;
  tile.bounds.max.y = top + 1;
}

/// The most cells along a tile's side that keep `tiles` of them within a budget.
int cells_within(double budget, double tiles) {
  return std::max(fewest_cells, static_cast<int>(std::sqrt(budget / std::max(tiles, 1.0))));
}

Status choose_cells(Tiling& tiling, const LevelSource& source) {
  const auto count = [&](Ground ground) {
    return static_cast<double>(std::ranges::count(tiling.tiles, ground, &Tile::ground));
  };
  const auto cells_of = [&](float cell_m) {
    return static_cast<int>(std::lround(tiling.tile_size_m / cell_m));
  };
  int cells = std::min(cells_of(0.2F), cells_within(detailed_budget, count(Ground::detailed)));
  if (cells_of(0.1F) <= cells_within(finest_budget, count(Ground::detailed))) cells = cells_of(0.1F);
  if (source.cell_size_m > 0) cells = std::max(fewest_cells, cells_of(source.cell_size_m));
  tiling.cell_size_m = tiling.tile_size_m / cells;
  if (count(Ground::detailed) * cells * cells > max_cells) {
    return fail("LEVEL_TOO_DETAILED",
                "cells of {:.2f} m would number more than {:.0f} million; raise `cell_size` or set `bounds`",
                tiling.cell_size_m, max_cells / 1e6);
  }

  const int rolling_cells = std::min(cells, cells_within(rolling_budget, count(Ground::rolling)));
  double drawn = 0;
  for (Tile& tile : tiling.tiles) {
    tile.cells = tile.ground == Ground::detailed ? cells : rolling_cells;
    if (tile.ground == Ground::level) continue;
    const float per_m = tile.cells / tiling.tile_size_m;
    for (const std::uint32_t index : tile.triangles) {
      const Triangle& triangle = source.triangles[index];
      const float covered =
          (std::abs(area_vector(triangle).y) * per_m + 2 * width_of(bounds_of(triangle))) * per_m;
      drawn += std::min<double>(covered, tile.cells * tile.cells);
    }
  }
  if (drawn <= max_cells_drawn) return {};
  return fail(
      "LEVEL_TOO_DETAILED",
      "the triangles lie in so many layers that they cover more than {:.0f} million cells; export only "
      "collision geometry, raise `cell_size` or set `bounds`",
      max_cells_drawn / 1e6);
}

}  // namespace

Result<Tiling> cut_into_tiles(const LevelSource& source, float widest_radius_m) {
  Tiling tiling{.bounds = bounds_of(source.triangles)};
  if (source.bounds) {
    if (!overlap(tiling.bounds, *source.bounds))
      return fail("LEVEL_EMPTY", "no triangle lies within `bounds`");
    tiling.bounds = shared(tiling.bounds, *source.bounds);
  }
  if (width_of(tiling.bounds) > widest_level_m) {
    return fail("LEVEL_TOO_WIDE", "the level is {:.0f} m across; the limit is {} m. Set `scale` or `bounds`",
                width_of(tiling.bounds), widest_level_m);
  }
  Grid grid(tiling.bounds, widest_radius_m);
  tiling.origin = {grid.corner(0, 0).x, 0, grid.corner(0, 0).y};
  tiling.tile_size_m = grid.size();

  const float min_rise = std::cos(glm::radians(source.max_slope_deg));
  std::vector<Facing> facings;
  for (std::uint32_t index = 0; index < source.triangles.size(); ++index) {
    const Facing facing = facings.emplace_back(facing_of(source.triangles[index], min_rise));
    tiling.walkable.push_back(facing == Facing::up);
    if (facing == Facing::none) continue;
    grid.for_each_touched(source.triangles[index], [&](Tile& tile) {
      tile.triangles.push_back(index);
      if (facing == Facing::sideways) tile.ground = Ground::detailed;
    });
  }
  mark_surface_ends(source.triangles, facings, grid);
  if (grid.overworked()) {
    return fail("LEVEL_TOO_DETAILED",
                "too many triangles span large parts of the level; check `scale`, or set `bounds`");
  }

  const float usual_height = source.bounds ? centre_of(tiling.bounds).y : median_height(source.triangles);
  for (Tile& tile : grid.tiles) {
    if (std::ranges::none_of(tile.triangles, [&](std::uint32_t index) { return tiling.walkable[index]; }))
      continue;
    survey(tile, source, tiling, grid, usual_height);
    tiling.tiles.push_back(std::move(tile));
  }
  TRY(choose_cells(tiling, source));
  return tiling;
}

}  // namespace packraid::world
