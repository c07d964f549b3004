#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "sim/world/level.hpp"

namespace packraid::services {

/// A part is then under 1 MiB, and the largest level has fewer parts than a player may ask for at once.
constexpr std::size_t triangles_in_a_mesh_part = 24'576;

struct ServedMesh {
  std::string hash;
  std::size_t triangles = 0;
  std::vector<std::string> parts;  ///< Each a serialized `v1::CollisionMeshPart`.
};

/// Levels' triangles as they are served, each made once. One is smaller than its level, and is dropped at the
/// first call after the level has gone. Thread-safe.
class ServedMeshes {
 public:
  /// The first call for a large level takes about a second.
  std::shared_ptr<const ServedMesh> of(const std::shared_ptr<const world::Level>& level);

 private:
  struct Entry {
    std::weak_ptr<const world::Level> level;
    std::shared_ptr<const ServedMesh> mesh;
  };

  std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace packraid::services
