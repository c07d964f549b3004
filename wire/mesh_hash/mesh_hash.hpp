#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/movement/controller.hpp"

struct evp_md_ctx_st;

// The hash that names a collision mesh: the SHA-256 of its triangles' bytes, in lower-case hexadecimal.
namespace packraid::wire {

/// The x, y and z of each corner, as signed numbers of 32 bits with the lowest byte first.
constexpr std::size_t bytes_in_a_triangle = 36;

std::string bytes_of_triangles(std::span<const movement::Triangle> triangles);
/// Appends the whole triangles among `bytes`.
void read_triangles(std::string_view bytes, std::vector<movement::Triangle>& mesh);

bool is_mesh_hash(std::string_view text);

class MeshHash {
 public:
  MeshHash();

  /// In the mesh's order.
  void add(std::span<const movement::Triangle> triangles);
  /// Once.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace packraid::wire
