#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/world/level.hpp"

class dtNavMesh;

namespace packraid::world {

/// One tile in Detour's format.
struct TileData {
  struct Free {
    void operator()(unsigned char* bytes) const;
  };
  std::unique_ptr<unsigned char, Free> bytes;
  int size = 0;
};

/// The floor for one agent size, and which parts of it are joined.
class NavMesh {
 public:
  static Result<std::shared_ptr<const NavMesh>> assemble(std::vector<TileData> tiles, Vec3 origin,
                                                         float tile_size_m);
  NavMesh();
  ~NavMesh();

  const dtNavMesh& detour() const { return *detour_; }
  /// -1 for a polygon that is not of this navmesh.
  int island(std::uint32_t polygon) const;
  std::span<const float> island_areas_m2() const { return island_areas_m2_; }
  std::vector<FloorPolygon> floor() const;
  Vec3 centre(std::uint32_t polygon) const;
  float area_m2(std::uint32_t polygon) const;

 private:
  std::size_t index_of(std::uint32_t polygon) const;
  void find_islands();

  std::unique_ptr<dtNavMesh> detour_;
  std::vector<std::uint32_t> polygons_;
  std::vector<std::size_t> first_of_tile_;  ///< Into `polygons_`.
  std::vector<int> islands_;                ///< Beside `polygons_`.
  std::vector<float> island_areas_m2_;
};

}  // namespace packraid::world
