#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/world/level.hpp"

namespace packraid::world {

/// How much work a tile needs. Most of a wide level is empty ground, which must cost next to nothing.
enum class Ground : std::uint8_t {
  level,     ///< One unbroken horizontal floor: a single polygon, with no voxels.
  rolling,   ///< Unbroken gentle slopes: voxels, which may be coarse.
  detailed,  ///< Walls or edges: fine voxels.
};

struct Tile {
  int x = 0;
  int z = 0;
  Ground ground = Ground::rolling;
  Bounds bounds;
  int cells = 0;                         ///< Along a side.
  std::vector<std::uint32_t> triangles;  ///< In it, or near enough to shape its floor.
};

/// A level cut into squares that are baked one at a time.
struct Tiling {
  Bounds bounds;
  Vec3 origin{};
  float tile_size_m = 0;
  float cell_size_m = 0;       ///< Of detailed tiles.
  std::vector<bool> walkable;  ///< By triangle: whether it faces up and is gentle enough.
  std::vector<Tile> tiles;     ///< Those with a walkable triangle.
};

constexpr float cell_height_m = 0.05F;

Result<Tiling> cut_into_tiles(const LevelSource& source, float widest_radius_m);

}  // namespace packraid::world
