#include "services/session/served_meshes.hpp"

#include <algorithm>

#include "sim/session/movement.hpp"
#include "wire/frames/motion_messages.hpp"
#include "wire/mesh_hash/mesh_hash.hpp"

namespace packraid::services {
namespace {

ServedMesh encode_mesh(std::span<const world::Triangle> triangles) {
  ServedMesh mesh{.triangles = triangles.size()};
  wire::MeshHash hash;
  std::vector<movement::Triangle> rounded;
  v1::CollisionMeshPart part;
  for (; !triangles.empty(); triangles = triangles.subspan(rounded.size())) {
    rounded.clear();
    for (const world::Triangle& one : triangles.first(std::min(triangles.size(), triangles_in_a_mesh_part)))
      rounded.push_back(session::to_millimetres(one));
    hash.add(rounded);
    wire::write_mesh_part(rounded, part);
    mesh.parts.push_back(part.SerializeAsString());
  }
  mesh.hash = hash.finish();
  return mesh;
}

}  // namespace

std::shared_ptr<const ServedMesh> ServedMeshes::of(const std::shared_ptr<const world::Level>& level) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [](const Entry& entry) { return entry.level.expired(); });
  std::shared_ptr<const ServedMesh> mesh;
  for (const Entry& entry : entries_) {
    const std::shared_ptr<const world::Level> known = entry.level.lock();
    if (known == level) return entry.mesh;
    // Levels that differ only in their markers share their triangles.
    if (known && known->triangles().data() == level->triangles().data()) mesh = entry.mesh;
  }
  if (!mesh) mesh = std::make_shared<const ServedMesh>(encode_mesh(level->triangles()));
  entries_.push_back({level, mesh});
  return mesh;
}

}  // namespace packraid::services
