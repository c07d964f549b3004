#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/world/internal/island_reach.hpp"
#include "sim/world/internal/nav_link.hpp"
#include "sim/world/internal/navmesh.hpp"

class dtQueryFilter;

namespace packraid::world {

/// That start in one tile of the navmesh.
constexpr std::size_t max_links_per_tile = 1024;

/// One agent's links, and a copy of its navmesh's polygons in which they are Detour's off-mesh connections.
/// The copy serves only to choose links. Walks are found on the navmesh itself, which agents share.
class LinkGraph {
 public:
  /// Where a tile has too many, it keeps the level's own, and then a way off each island in turn.
  LinkGraph(const NavMesh& mesh, std::vector<NavLink> links);
  ~LinkGraph();

  std::span<const NavLink> links() const { return links_; }
  const NavLink* find(LinkKind kind, Vec3 from, Vec3 to) const;
  /// Those that start in the same tile, itself included.
  std::span<const NavLink> links_beside(const NavLink& link) const;

  /// False for -1, which is the island of no polygon.
  bool leads_to(int from_island, int to_island) const {
    return from_island >= 0 && to_island >= 0 && reach_.leads_to(from_island, to_island);
  }

  /// Floor has the same polygon numbers here as on the navmesh.
  const dtNavMesh& detour() const { return *detour_; }
  /// Gives a filter the costs of links.
  static void set_costs(dtQueryFilter& filter);
  std::uint32_t polygon_of(const NavLink& link) const;
  /// Null for floor.
  const NavLink* link_at(std::uint32_t polygon) const;

 private:
  std::span<const NavLink> links_of_tile(std::size_t tile) const;
  void copy_tiles(const dtNavMesh& floor);
  void connect_links();

  std::vector<NavLink> links_;              ///< By tile.
  std::vector<std::size_t> first_of_tile_;  ///< Into `links_`, with one more for the end.
  std::vector<const NavLink*> by_ends_;
  IslandReach reach_;
  std::unique_ptr<dtNavMesh> detour_;
};

}  // namespace packraid::world
