#include "content/levels/meshes/assimp_reader.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <list>

#include "content/files/files.hpp"
#include "content/levels/meshes/scene_graph.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::content {
namespace {

/// Assimp skips an indented line, and joins the next one to a comment that ends in a backslash. Either would
/// number every later vertex wrongly. It also passes over curved surfaces in silence.
Result<std::string> plain_obj(std::string_view obj) {
  std::string plain;
  plain.reserve(obj.size() + 1);
  while (!obj.empty()) {
    obj.remove_prefix(std::min(obj.find_first_not_of(" \t\r\n"), obj.size()));
    const std::string_view line = obj.substr(0, obj.find_first_of("\r\n"));
    if (line.substr(0, line.find_first_of(" \t")) == "surf")
      return bad_mesh("it has free-form surfaces (`surf`), which cannot be read; export them as polygons");
    if (!line.starts_with('#')) plain.append(line) += '\n';
    obj.remove_prefix(line.size());
  }
  return plain;
}

/// Gives Assimp the mesh and the buffers that it names, within our limits, and no materials.
class MeshFiles final : public Assimp::DefaultIOSystem {
 public:
  MeshFiles(std::string path, std::string bytes, std::vector<std::filesystem::path>& opened)
      : opened_(opened) {
    files_.emplace_back(std::move(path), std::move(bytes));
  }

  bool Exists(const char* /*path*/) const override { return true; }  // `Open` decides.

  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    auto file = std::ranges::find(files_, path, &File::first);
    if (file == files_.end()) {
      if (ending_of(path) == ".mtl" || ending_of(files_.front().first) == ".obj") return nullptr;
      Result<std::string> bytes = read_file(path, max_mesh_bytes);
      if (!bytes) return nullptr;
      file = files_.emplace(files_.end(), path, *std::move(bytes));
      opened_.emplace_back(path);
    }
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(file->second.data()),
                                      file->second.size());
  }

 private:
  using File = std::pair<std::string, std::string>;
  std::list<File> files_;
  std::vector<std::filesystem::path>& opened_;
};

std::vector<world::Triangle> faces_of(const aiMesh& mesh) {
  std::vector<world::Triangle> triangles;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    const auto corner = [&](int index) {
      const aiVector3D v = mesh.mVertices[face.mIndices[index]];
      return Vec3(v.x, v.y, v.z);
    };
    if (face.mNumIndices == 3) triangles.push_back({corner(0), corner(1), corner(2)});
  }
  return triangles;
}

bool is_hidden_in_fbx(const aiNode& node) {
  bool shown = true;
  if (node.mMetaData != nullptr) node.mMetaData->Get("Show", shown);
  return !shown;
}

std::optional<std::string> text_of(const aiMetadataEntry& value) {
  switch (value.mType) {
    case AI_BOOL:
      return fmt::format("{}", *static_cast<const bool*>(value.mData));
    case AI_INT32:
      return fmt::format("{}", *static_cast<const std::int32_t*>(value.mData));
    case AI_FLOAT:
      return fmt::format("{}", *static_cast<const float*>(value.mData));
    case AI_DOUBLE:
      return fmt::format("{}", *static_cast<const double*>(value.mData));
    case AI_AISTRING:
      return static_cast<const aiString*>(value.mData)->C_Str();
    case AI_AIVECTOR3D: {
      const auto& vector = *static_cast<const aiVector3D*>(value.mData);
      return fmt::format("{},{},{}", vector.x, vector.y, vector.z);
    }
    default:
      return std::nullopt;
  }
}

void read_user_properties(const aiMetadata& properties, SceneNode& node) {
  for (unsigned index = 0; index < properties.mNumProperties; ++index) {
    const aiMetadataEntry& entry = properties.mValues[index];
    const std::optional<std::string> text = entry.mData != nullptr ? text_of(entry) : std::nullopt;
    if (!text) continue;
    const std::string_view key = properties.mKeys[index].C_Str();
    add_property(node, key, *text);
    // 3ds Max keeps them all in this one, as lines of `key = value`.
    for (std::string_view lines = key == "UserProperties" ? std::string_view(*text) : ""; !lines.empty();) {
      const std::string_view line = lines.substr(0, lines.find_first_of("\r\n&"));
      if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
        add_property(node, line.substr(0, equals), line.substr(equals + 1));
      lines.remove_prefix(line.size());
      // A text FBX writes line ends as `&cr;&lf;`.
      lines.remove_prefix(std::min<std::size_t>(lines.starts_with('&') ? 4 : 1, lines.size()));
    }
  }
}

Status add_scene(const aiScene& scene, bool use_node_names, bool has_empties, Mesh& mesh) {
  std::vector<const aiNode*> nodes{scene.mRootNode};
  SceneGraph graph{.roots = {0}};
  while (graph.nodes.size() < nodes.size()) {
    const aiNode& node = *nodes[graph.nodes.size()];
    // Assimp names its own root after the file, whose name says nothing about what is solid.
    const bool is_root = graph.nodes.empty();
    graph.nodes.push_back(
        {.name = is_root ? "" : node.mName.C_Str(),
         .transform = node.mTransformation,
         .has_mesh = node.mNumMeshes > 0,
         .hidden = is_hidden_in_fbx(node),
         .is_pivot = std::string_view(node.mName.C_Str()).find("$AssimpFbx$") != std::string_view::npos,
         .cannot_mark = !has_empties && node.mNumMeshes == 0});
    if (node.mMetaData != nullptr) read_user_properties(*node.mMetaData, graph.nodes.back());
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      graph.nodes.back().children.push_back(nodes.size());
      nodes.push_back(child);
    }
  }
  std::vector<std::vector<world::Triangle>> shapes;
  for (const aiMesh* shape : std::span(scene.mMeshes, scene.mNumMeshes)) shapes.push_back(faces_of(*shape));
  const std::vector<PlacedNode> solid = TRY(solid_nodes(graph, use_node_names, mesh));
  for (const PlacedNode& placed : solid) {
    const aiNode& node = *nodes[placed.index];
    const std::size_t first = mesh.triangles.size();
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
      TRY(add_placed(shapes[index], placed.transform, mesh.triangles));
    note_triangles_of(placed, first, mesh);
  }
  return {};
}

void read_fbx_settings(const aiMetadata& settings, Mesh& mesh) {
  float centimetres = 0;
  if (double wide = 0; settings.Get("UnitScaleFactor", wide)) centimetres = static_cast<float>(wide);
  settings.Get("UnitScaleFactor", centimetres);
  if (centimetres > 0) mesh.metres_per_unit = centimetres / 100.0;
  int axis = 1;
  int sign = 1;
  settings.Get("UpAxis", axis);
  settings.Get("UpAxisSign", sign);
  if (axis == 2) mesh.up = UpAxis::z;
  if (axis == 0 || sign < 0) {
    mesh.warnings.push_back(fmt::format(
        "the file's UpAxis is {}{}, which is not followed; export it with Y or Z up", sign < 0 ? "-" : "",
        axis == 0   ? 'X'
        : axis == 2 ? 'Z'
                    : 'Y'));
  }
}

}  // namespace

Result<Mesh> read_with_assimp(const std::filesystem::path& path, std::string bytes, bool use_node_names) {
  const std::string ending = ending_of(path);
  if (ending == ".obj") bytes = TRY(plain_obj(bytes));
  Mesh mesh;
  Assimp::Importer importer;
  importer.SetIOHandler(new MeshFiles(path.string(), std::move(bytes), mesh.buffer_files));
  for (const char* unused : {AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
                             AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_CAMERAS,
                             AI_CONFIG_IMPORT_FBX_READ_LIGHTS}) {
    importer.SetPropertyBool(unused, false);
  }
  const aiScene* scene =
      importer.ReadFile(path.string(), aiProcess_Triangulate | aiProcess_ValidateDataStructure);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    return bad_mesh("{} is damaged, cut short or not a {} mesh; the importer says {}",
                    in_quotes(path.string()), ending, in_quotes(importer.GetErrorString(), 300));
  }
  // An FBX's root is Assimp's own. From 5.4 it turns and scales by the file's settings, which we apply later.
  if (ending == ".fbx") scene->mRootNode->mTransformation = {};
  TRY(add_scene(*scene, use_node_names, ending != ".obj", mesh));
  if (ending == ".fbx" && scene->mMetaData != nullptr) read_fbx_settings(*scene->mMetaData, mesh);
  return mesh;
}

}  // namespace packraid::content
