#include "sim/world/internal/polygon_search.hpp"

#include <DetourNode.h>

#include <new>

namespace packraid::world {

PathOutcome PolygonSearch::run(const Scope& scope, const NavPoint& from, const NavPoint& to) {
  if (query_.getAttachedNavMesh() != &scope.mesh && dtStatusFailed(query_.init(&scope.mesh, capacity_)))
    throw std::bad_alloc();
  dtStatus status = query_.initSlicedFindPath(from.polygon, to.polygon, &from.position.x, &to.position.x,
                                              &scope.filter, scope.detour_options);
  // Filters cannot name polygons, but the search never reopens one that it has already reached at no cost.
  for (const std::uint32_t polygon : scope.closed) {
    dtNode* node = query_.getNodePool()->getNode(polygon);
    if (node == nullptr) return PathOutcome::out_of_nodes;
    node->flags = DT_NODE_CLOSED;
  }
  if (dtStatusInProgress(status)) status = query_.updateSlicedFindPath(scope.max_nodes, nullptr);
  if (dtStatusInProgress(status)) return PathOutcome::out_of_nodes;

  status = query_.finalizeSlicedFindPath(polygons_.data(), &count_, longest_corridor);
  // Detour calls a path that stops short a success too.
  if (count_ > 0 && polygons_[count_ - 1] == to.polygon) return PathOutcome::found;
  return dtStatusDetail(status, DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL) ? PathOutcome::out_of_nodes
                                                                       : PathOutcome::unreachable;
}

}  // namespace packraid::world
