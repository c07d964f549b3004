#include "client/stages/mesh_cache.hpp"

#include <algorithm>
#include <fstream>
#include <span>

#include "client/core/session_client.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "wire/mesh_hash/mesh_hash.hpp"

namespace packraid::client {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t triangles_in_a_block = 4096;

/// Empty if there is no such file, or no mesh has its size.
CollisionMesh read_mesh_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  const std::uintmax_t count = size / wire::bytes_in_a_triangle;
  if (error || size % wire::bytes_in_a_triangle != 0 || count > world::max_triangles) return {};
  CollisionMesh mesh;
  mesh.reserve(count);
  std::ifstream file(path, std::ios::binary);
  std::string block(triangles_in_a_block * wire::bytes_in_a_triangle, '\0');
  while (file && mesh.size() < count) {
    file.read(block.data(), std::ssize(block));
    wire::read_triangles(std::string_view(block).substr(0, file.gcount()), mesh);
  }
  return mesh;
}

/// Under another name first, so that no reader finds half of it.
Status write_mesh_file(const fs::path& path, std::span<const movement::Triangle> mesh) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  const fs::path partial = fs::path(path).concat("." + new_secret());
  std::ofstream file(partial, std::ios::binary);
  for (std::size_t at = 0; at < mesh.size() && file; at += triangles_in_a_block)
    file << wire::bytes_of_triangles(mesh.subspan(at, std::min(triangles_in_a_block, mesh.size() - at)));
  file.close();
  if (file) fs::rename(partial, path, error);
  if (file && !error) return {};
  fs::remove(partial, error);
  return fail("FILE_UNWRITABLE", "cannot write a mesh into {}", in_quotes(path.parent_path().string()));
}

}  // namespace

std::string hash_of(const CollisionMesh& mesh) {
  wire::MeshHash hash;
  hash.add(mesh);
  return hash.finish();
}

std::shared_ptr<const CollisionMesh> MeshCache::find(const std::string& hash) {
  if (const auto known = std::ranges::find(in_memory_, hash, &Entry::first); known != in_memory_.end()) {
    in_memory_.splice(in_memory_.begin(), in_memory_, known);
    return known->second;
  }
  // The hash comes from a server, and must not name any other file.
  if (folder_.empty() || !wire::is_mesh_hash(hash)) return nullptr;
  CollisionMesh mesh = read_mesh_file(file_of(hash));
  return !mesh.empty() && hash_of(mesh) == hash ? remember(hash, std::move(mesh)) : nullptr;
}

Result<std::shared_ptr<const CollisionMesh>> MeshCache::add(const std::string& hash, CollisionMesh mesh) {
  if (const std::string actual = hash_of(mesh); actual != hash)
    return fail("MALFORMED_REPLY", "the mesh {} came with triangles whose hash is {}", in_quotes(hash),
                actual);
  if (!folder_.empty()) last_write_ = write_mesh_file(file_of(hash), mesh);
  return remember(hash, std::move(mesh));
}

std::shared_ptr<const CollisionMesh> MeshCache::remember(const std::string& hash, CollisionMesh mesh) {
  auto kept = std::make_shared<const CollisionMesh>(std::move(mesh));
  std::erase_if(in_memory_, [&](const Entry& entry) { return entry.first == hash; });
  in_memory_.emplace_front(hash, kept);
  std::size_t triangles = 0;
  const auto first_over = std::ranges::find_if(in_memory_, [&](const Entry& entry) {
    triangles += entry.second->size();
    return triangles > max_triangles_in_memory;
  });
  in_memory_.erase(first_over, in_memory_.end());
  return kept;
}

}  // namespace packraid::client
