#pragma once

#include <cstddef>
#include <filesystem>
#include <list>
#include <memory>
#include <string>
#include <utility>

#include "client/core/served_stage.hpp"
#include "sim/core/result.hpp"

namespace packraid::client {

/// What `StageInfo.Mesh.hash` is for these triangles.
std::string hash_of(const CollisionMesh& mesh);

/// Collision meshes by their hash, so that each is fetched once. It never gives a mesh that has another hash,
/// so one cache can serve every game and server. Use it from one thread at a time.
class MeshCache {
 public:
  /// Past this, the meshes that were used longest ago leave memory.
  static constexpr std::size_t max_triangles_in_memory = 4'000'000;

  /// With a folder, meshes also outlast the program. It is made when first needed, and processes can share
  /// it. Nothing in it is ever deleted, and anything in it may be.
  explicit MeshCache(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}

  /// Null if it has none, or its file is damaged.
  std::shared_ptr<const CollisionMesh> find(const std::string& hash);
  /// Fails with MALFORMED_REPLY if the mesh has another hash.
  Result<std::shared_ptr<const CollisionMesh>> add(const std::string& hash, CollisionMesh mesh);
  /// How the last write to the folder went. After FILE_UNWRITABLE the mesh is still in memory.
  const Status& last_write() const { return last_write_; }

 private:
  using Entry = std::pair<std::string, std::shared_ptr<const CollisionMesh>>;

  std::filesystem::path file_of(const std::string& hash) const { return folder_ / (hash + ".mesh"); }
  std::shared_ptr<const CollisionMesh> remember(const std::string& hash, CollisionMesh mesh);

  std::filesystem::path folder_;
  std::list<Entry> in_memory_;  ///< Most recently used first.
  Status last_write_;
};

}  // namespace packraid::client
