#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/world/level.hpp"

class dtNavMesh;

namespace packraid::world {

/// The floor under a door has Detour's area of this plus the door's index, and so polygons of its own.
constexpr int first_door_area = 16;

/// One tile in Detour's format.
struct TileData {
  struct Free {
    void operator()(unsigned char* block) const;
  };
  std::unique_ptr<unsigned char, Free> bytes;
  int size = 0;
};

/// What nearly every step needs to know of its polygon, in one place. Detour has it spread over five arrays.
struct PolygonOutline {
  static constexpr std::size_t max_edges = 6;

  /// True only if the point is inside by more than rounding could change, seen from above.
  bool is_well_inside(Vec2 point) const {
    const Vec2 offset = point - flat(centre);
    bool inside = true;
    for (std::size_t i = 0; i < max_edges; ++i) inside &= glm::dot(normals[i], offset) < limits_m[i];
    return inside;
  }

  std::uint32_t polygon = 0;
  int island = 0;
  Vec3 centre{};
  std::optional<float> height;              ///< If it is exactly the same all over.
  std::array<Vec2, max_edges> normals{};    ///< Of the edges, outward.
  std::array<float, max_edges> limits_m{};  ///< From the centre along each normal.
};

/// The floor for one agent size, and which parts of it are joined.
class NavMesh {
 public:
  static Result<std::shared_ptr<const NavMesh>> assemble(std::vector<TileData> tiles, Vec3 origin,
                                                         float tile_size_m);
  NavMesh();
  ~NavMesh();

  const dtNavMesh& detour() const { return *detour_; }
  std::span<const PolygonOutline> polygons() const { return polygons_; }
  std::span<const std::uint32_t> polygons_under_door(std::size_t door) const { return under_doors_[door]; }
  /// Null for a polygon that is not of this navmesh.
  const PolygonOutline* outline(std::uint32_t polygon) const;
  /// -1 for such a polygon.
  int island(std::uint32_t polygon) const;
  std::span<const float> island_areas_m2() const { return island_areas_m2_; }
  std::vector<FloorPolygon> floor() const;
  Vec3 centre(std::uint32_t polygon) const;
  float area_m2(std::uint32_t polygon) const;

 private:
  std::size_t index_of(std::uint32_t polygon) const;
  void find_islands();

  std::unique_ptr<dtNavMesh> detour_;
  std::vector<PolygonOutline> polygons_;
  std::vector<std::size_t> first_of_tile_;  ///< Into `polygons_`.
  std::vector<float> island_areas_m2_;
  std::array<std::vector<std::uint32_t>, max_doors> under_doors_;
};

}  // namespace packraid::world
