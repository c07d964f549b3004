#include "content/levels/mesh.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <list>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t most_bytes = std::size_t{256} << 20U;
constexpr std::size_t most_obj_bytes = std::size_t{96} << 20U;

std::string ending_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

/// Assimp skips an indented line, and joins the next one to a comment that ends in a backslash. Either would
/// number every later vertex wrongly.
std::string without_indents_or_comments(std::string_view obj) {
  std::string plain;
  plain.reserve(obj.size() + 1);
  while (!obj.empty()) {
    obj.remove_prefix(std::min(obj.find_first_not_of(" \t\r\n"), obj.size()));
    const std::string_view line = obj.substr(0, obj.find_first_of("\r\n"));
    if (!line.starts_with('#')) plain.append(line) += '\n';
    obj.remove_prefix(line.size());
  }
  return plain;
}

Result<std::string> read_mesh_bytes(const std::filesystem::path& path) {
  const bool is_obj = ending_of(path) == ".obj";
  std::string bytes = TRY(read_file(path, is_obj ? most_obj_bytes : most_bytes));
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return fail(Code::invalid_argument, "BAD_MESH", "{} is saved as UTF-16; save it as UTF-8",
                in_quotes(path.string()));
  }
  if (bytes.starts_with("version https://git-lfs")) {
    return fail(Code::invalid_argument, "BAD_MESH",
                "{} is a Git LFS pointer, not the mesh; run `git lfs pull`", in_quotes(path.string()));
  }
  bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
  return is_obj ? without_indents_or_comments(bytes) : std::move(bytes);
}

/// Gives Assimp the mesh and the buffers that it names, within our limits, and no materials.
class MeshFiles final : public Assimp::DefaultIOSystem {
 public:
  MeshFiles(std::string path, std::string bytes) { files_.emplace_back(std::move(path), std::move(bytes)); }

  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    auto file = std::ranges::find(files_, path, &File::first);
    if (file == files_.end()) {
      if (ending_of(path) == ".mtl") return nullptr;
      Result<std::string> bytes = read_file(path, most_bytes);
      if (!bytes) return nullptr;
      file = files_.emplace(files_.end(), path, *std::move(bytes));
    }
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(file->second.data()),
                                      file->second.size());
  }

 private:
  using File = std::pair<std::string, std::string>;
  std::list<File> files_;
};

void add_faces(const aiMesh& mesh, const aiMatrix4x4& transform, std::vector<world::Triangle>& triangles) {
  const bool mirrored = transform.Determinant() < 0;  // Which turns every face inside out.
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    const auto corner = [&](int index) {
      const aiVector3D v = transform * mesh.mVertices[face.mIndices[index]];
      return Vec3(v.x, v.y, v.z);
    };
    triangles.push_back({corner(0), corner(mirrored ? 2 : 1), corner(mirrored ? 1 : 2)});
  }
}

Result<std::vector<world::Triangle>> triangles_of(const aiScene& scene) {
  std::vector<world::Triangle> triangles;
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> pending{{scene.mRootNode, {}}};
  while (!pending.empty()) {
    const aiNode* node = pending.back().first;
    const aiMatrix4x4 transform = pending.back().second * node->mTransformation;
    pending.pop_back();
    for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
      pending.emplace_back(child, transform);
    for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
      const aiMesh& mesh = *scene.mMeshes[index];
      if (triangles.size() + mesh.mNumFaces > world::most_triangles) {
        return fail(Code::invalid_argument, "LEVEL_TOO_DETAILED",
                    "the mesh has more than {} triangles; export only its collision geometry",
                    world::most_triangles);
      }
      add_faces(mesh, transform, triangles);
    }
  }
  return triangles;
}

void read_fbx_settings(const aiMetadata& settings, Mesh& mesh) {
  float centimetres = 0;
  if (double wide = 0; settings.Get("UnitScaleFactor", wide)) centimetres = static_cast<float>(wide);
  settings.Get("UnitScaleFactor", centimetres);
  if (centimetres > 0) mesh.metres_per_unit = centimetres / 100.0;
  if (int axis = 0; settings.Get("UpAxis", axis) && axis == 2) mesh.up = UpAxis::z;
}

}  // namespace

Result<Mesh> read_mesh(const std::filesystem::path& path) {
  const std::string ending = ending_of(path);
  if (ending != ".obj" && ending != ".gltf" && ending != ".glb" && ending != ".fbx") {
    return fail(Code::invalid_argument, "BAD_MESH",
                "{} is not a mesh that can be read; export it as .obj, .gltf, .glb or .fbx",
                in_quotes(path.string()));
  }
  std::string bytes = TRY(read_mesh_bytes(path));
  Assimp::Importer importer;
  importer.SetIOHandler(new MeshFiles(path.string(), std::move(bytes)));
  for (const char* unused : {AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
                             AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
                             AI_CONFIG_IMPORT_FBX_READ_LIGHTS}) {
    importer.SetPropertyBool(unused, false);
  }
  const aiScene* scene =
      importer.ReadFile(path.string(), aiProcess_Triangulate | aiProcess_ValidateDataStructure);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    return fail(Code::invalid_argument, "BAD_MESH",
                "{} is damaged, cut short or not a {} mesh; the importer says {}", in_quotes(path.string()),
                ending, in_quotes(importer.GetErrorString(), 300));
  }
  // An FBX's root is Assimp's own. From 5.4 it turns and scales by the file's settings, which we apply later.
  if (ending == ".fbx") scene->mRootNode->mTransformation = {};
  Mesh mesh{.triangles = TRY(triangles_of(*scene))};
  if (mesh.triangles.empty()) {
    return fail(Code::invalid_argument, "BAD_MESH",
                "{} holds no faces; it may be cut short, or exported with nothing selected",
                in_quotes(path.string()));
  }
  if (ending == ".fbx" && scene->mMetaData != nullptr) read_fbx_settings(*scene->mMetaData, mesh);
  return mesh;
}

}  // namespace packraid::content
