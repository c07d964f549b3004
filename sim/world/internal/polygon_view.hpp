#pragma once

#include <DetourNavMesh.h>

#include "sim/core/vec.hpp"

namespace packraid::world {

/// The corners and links of one Detour polygon.
class PolygonView {
 public:
  PolygonView(const dtNavMesh& mesh, dtPolyRef polygon) {
    mesh.getTileAndPolyByRefUnsafe(polygon, &tile_, &poly_);
  }

  int size() const { return poly_->vertCount; }
  Vec3 corner(int index) const {
    const float* v = &tile_->verts[std::size_t{3} * poly_->verts[index]];
    return {v[0], v[1], v[2]};
  }
  template <class Visit>
  void for_each_link(Visit visit) const {
    for (unsigned i = poly_->firstLink; i != DT_NULL_LINK; i = tile_->links[i].next) visit(tile_->links[i]);
  }

  /// Whether the floor ends at the edge from a corner to the next.
  bool is_wall(int edge) const {
    bool linked = false;
    for_each_link([&](const dtLink& link) { linked = linked || link.edge == edge; });
    return !linked;
  }

 private:
  const dtMeshTile* tile_ = nullptr;
  const dtPoly* poly_ = nullptr;
};

}  // namespace packraid::world
