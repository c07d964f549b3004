#pragma once

#include <DetourNavMesh.h>

#include <optional>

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

  /// The height of its corners and of all the points of its detail mesh, if that is one number.
  std::optional<float> level_height() const {
    const float height = corner(0).y;
    const dtPolyDetail& detail = tile_->detailMeshes[poly_ - tile_->polys];
    for (int i = 1; i < size(); ++i) {
      if (corner(i).y != height) return std::nullopt;
    }
    for (std::size_t i = detail.vertBase; i < detail.vertBase + detail.vertCount; ++i) {
      if (tile_->detailVerts[3 * i + 1] != height) return std::nullopt;
    }
    return height;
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
