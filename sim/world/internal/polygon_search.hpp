#pragma once

#include <DetourNavMeshQuery.h>

#include <span>

#include "sim/world/internal/surface.hpp"

namespace packraid::world {

/// Detour's search from one polygon to another, and its working memory.
class PolygonSearch {
 public:
  struct Scope {
    const dtNavMesh& mesh;
    const dtQueryFilter& filter;
    int max_nodes = 0;                      ///< That it visits.
    std::span<const std::uint32_t> closed;  ///< It never enters these.
    unsigned detour_options = 0;
  };

  /// It can hold this many polygons, visited or only seen.
  explicit PolygonSearch(int capacity = max_search_nodes) : capacity_(capacity) {}

  PathOutcome run(const Scope& scope, const NavPoint& from, const NavPoint& to);
  /// After a search that found a way.
  std::span<const std::uint32_t> polygons() const { return std::span(polygons_).first(count_); }

 private:
  int capacity_;
  dtNavMeshQuery query_;
  Corridor polygons_ = Corridor(longest_corridor);
  int count_ = 0;
};

}  // namespace packraid::world
