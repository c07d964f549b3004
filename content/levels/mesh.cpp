#include "content/levels/mesh.hpp"

#include "content/files/files.hpp"
#include "content/levels/meshes/assimp_reader.hpp"
#include "content/levels/meshes/gltf_reader.hpp"
#include "content/levels/meshes/scene_graph.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_obj_bytes = std::size_t{96} << 20U;

Result<std::string> read_mesh_bytes(const std::filesystem::path& path, std::size_t max_bytes) {
  std::string bytes = TRY(read_file(path, max_bytes));
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return bad_mesh("{} is saved as UTF-16; save it as UTF-8", in_quotes(path.string()));
  if (bytes.starts_with("version https://git-lfs"))
    return bad_mesh("{} is a Git LFS pointer, not the mesh; run `git lfs pull`", in_quotes(path.string()));
  bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
  return bytes;
}

}  // namespace

Result<Mesh> read_mesh(const std::filesystem::path& path, bool use_node_names) {
  const std::string ending = ending_of(path);
  const bool is_gltf = ending == ".gltf" || ending == ".glb";
  if (ending != ".obj" && ending != ".fbx" && !is_gltf) {
    return bad_mesh("{} is not a mesh that can be read; export it as .obj, .gltf, .glb or .fbx",
                    in_quotes(path.string()));
  }
  std::string bytes = TRY(read_mesh_bytes(path, ending == ".obj" ? max_obj_bytes : max_mesh_bytes));
  Mesh mesh = TRY(is_gltf ? read_gltf(path, bytes, use_node_names)
                          : read_with_assimp(path, std::move(bytes), use_node_names));
  if (mesh.triangles.empty()) {
    return bad_mesh("{} holds no faces; {}", in_quotes(path.string()),
                    mesh.warnings.empty() ? "it may be cut short, or exported with nothing selected"
                                          : mesh.warnings.front());
  }
  return mesh;
}

}  // namespace packraid::content
