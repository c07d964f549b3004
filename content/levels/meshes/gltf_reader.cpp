#include "content/levels/meshes/gltf_reader.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "content/levels/meshes/assimp_reader.hpp"
#include "content/levels/meshes/gltf_file.hpp"
#include "content/levels/meshes/scene_graph.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::content {
namespace gltf {
namespace {

using Shape = std::vector<world::Triangle>;

constexpr std::size_t max_instances = 1'000'000;
constexpr std::size_t max_name_bytes = 256;
/// What a primitive or a morph target counts for against the file's limit, however little it holds.
constexpr std::size_t bytes_per_part = 256;

enum Mode : std::uint8_t { triangle_list = 4, triangle_strip, triangle_fan };

constexpr std::array<std::string_view, 7> followed_extensions{"EXT_mesh_gpu_instancing",
                                                              "EXT_meshopt_compression",
                                                              "KHR_draco_mesh_compression",
                                                              "KHR_mesh_quantization",
                                                              "KHR_meshopt_compression",
                                                              "KHR_node_visibility",
                                                              "MSFT_lod"};

/// An extension with one of these in its name is about looks, sound, behaviour or metadata.
constexpr std::array<std::string_view, 14> words_of_other_extensions{
    "_material",      "_texture",      "_image",         "_light",      "_technique",
    "_animation",     "_audio",        "_xmp",           "_metadata",   "_features",
    "_interactivity", "_hoverability", "_selectability", "_single_root"};

/// Refuses a required extension that may change the geometry, and warns of one that is optional.
Status check_extensions(const Json& root, std::vector<std::string>& warnings) {
  std::set<std::string> harmless(followed_extensions.begin(), followed_extensions.end());
  for (const char* list : {"materials", "textures", "images", "samplers", "cameras", "animations"}) {
    for (const Json& item : member(root, list)) {
      for (const auto& entry : member(item, "extensions").items()) harmless.insert(entry.key());
    }
  }
  const auto unknown_in = [&](const char* list) {
    std::vector<std::string> names;
    for (const Json& written : member(root, list)) {
      const auto& name = written.get_ref<const std::string&>();
      const auto is_in_name = [&](std::string_view word) { return name.find(word) != std::string::npos; };
      if (!harmless.contains(name) && std::ranges::none_of(words_of_other_extensions, is_in_name))
        names.push_back(name);
    }
    return names;
  };
  if (const auto required = unknown_in("extensionsRequired"); !required.empty())
    return bad_mesh("it needs the extension {}, which cannot be read; export without it",
                    some_names(required));
  if (const auto used = unknown_in("extensionsUsed"); !used.empty())
    warnings.push_back(
        fmt::format("the extension {} is not followed; only meshes are baked", some_names(used)));
  return {};
}

aiMatrix4x4 compose(const aiVector3D& translation, const aiQuaternion& rotation, const aiVector3D& scale) {
  aiMatrix4x4 moved;
  aiMatrix4x4 scaled;
  return aiMatrix4x4::Translation(translation, moved) * aiMatrix4x4(rotation.GetMatrix()) *
         aiMatrix4x4::Scaling(scale, scaled);
}

/// Some exporters write what a node does not use as null or as an empty list.
template <std::size_t count>
Result<std::array<float, count>> numbers_or(const Json& node, std::string_view name, std::string_view key,
                                            const std::array<float, count>& fallback) {
  const Json& written = member(node, key);
  if (written.empty()) return fallback;
  if (written.is_array() && written.size() == count && std::ranges::all_of(written, &Json::is_number))
    return written.get<std::array<float, count>>();
  return bad_mesh("it is damaged: the {} of {} is not {} numbers", key, in_quotes(name, 64), count);
}

Result<aiMatrix4x4> transform_of(const Json& node, std::string_view name) {
  if (!member(node, "matrix").empty()) {
    const auto m = TRY(numbers_or<16>(node, name, "matrix", {}));
    return aiMatrix4x4(m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14], m[3], m[7],
                       m[11], m[15]);
  }
  const auto t = TRY(numbers_or<3>(node, name, "translation", {0, 0, 0}));
  const auto r = TRY(numbers_or<4>(node, name, "rotation", {0, 0, 0, 1}));
  const auto s = TRY(numbers_or<3>(node, name, "scale", {1, 1, 1}));
  return compose({t[0], t[1], t[2]}, {r[3], r[0], r[1], r[2]}, {s[0], s[1], s[2]});
}

std::vector<std::size_t> indices_in(const Json& list) {
  std::vector<std::size_t> indices;
  for (const Json& index : list) indices.push_back(whole(index));
  return indices;
}

std::string name_or(const Json& object, std::string_view list, std::size_t index) {
  const Json& name = member(object, "name");
  const bool is_usable = name.is_string() && name.get_ref<const std::string&>().size() <= max_name_bytes;
  return is_usable ? name.get<std::string>() : fmt::format("{}[{}]", list, index);
}

void read_extras(const Json& extras, SceneNode& node) {
  if (!extras.is_object()) return;
  for (const auto& [key, value] : extras.items()) {
    std::string text;
    for (const Json& part : value) {  // A value that is no list is its own one part.
      if (!text.empty()) text += ',';
      text += part.is_string() ? part.get<std::string>() : part.is_primitive() ? part.dump() : "?";
    }
    if (!value.is_null() && !value.is_object()) add_property(node, key, text);
  }
}

/// Where the corners of a primitive's triangle are among its indices.
std::array<std::size_t, 3> corners_of(std::size_t mode, std::size_t i) {
  if (mode == triangle_list) return {3 * i, 3 * i + 1, 3 * i + 2};
  if (mode == triangle_fan) return {0, i + 1, i + 2};
  return {i + i % 2, i + 1 - i % 2, i + 2};
}

/// A primitive's positions, moved by its morph targets.
struct Vertices {
  Accessor positions;
  std::vector<std::pair<float, Accessor>> targets;

  Vec3 at(std::size_t index) const {
    Vec3 point = positions.point(index);
    for (const auto& [weight, target] : targets) point += weight * target.point(index);
    return point;
  }
};

class Reader {
 public:
  explicit Reader(File& file) : file_(file) {}

  Result<Mesh> read(bool use_node_names) {
    TRY(check_extensions(file_.root(), mesh_.warnings));
    const SceneGraph graph = TRY(read_graph());
    const std::vector<PlacedNode> solid = TRY(solid_nodes(graph, use_node_names, mesh_));
    std::vector<std::string> skinned;
    for (const PlacedNode& placed : solid) {
      const Json& node = *TRY(file_.item("nodes", placed.index));
      if (node.contains("skin")) skinned.push_back(graph.nodes[placed.index].name);
      const std::size_t first = mesh_.triangles.size();
      TRY(add_node(node, placed.transform));
      note_triangles_of(placed, first, mesh_);
    }
    if (!skinned.empty())
      mesh_.warnings.push_back("skins are not followed, so these are baked unposed: " + some_names(skinned));
    if (broken_triangles_ > 0) {
      mesh_.warnings.push_back(
          fmt::format("left out {} triangle(s) with an index out of range", broken_triangles_));
    }
    mesh_.buffer_files = file_.buffer_files();
    return std::move(mesh_);
  }

 private:
  Result<SceneGraph> read_graph() {
    const Json& nodes = member(file_.root(), "nodes");
    if (nodes.size() > max_scene_nodes) return bad_mesh("the scene has more than {} nodes", max_scene_nodes);
    SceneGraph graph;
    for (const Json& node : nodes) {
      const std::string name = name_or(node, "nodes", graph.nodes.size());
      const aiMatrix4x4 transform = TRY(transform_of(node, name));
      graph.nodes.push_back({name, transform, indices_in(member(node, "children")), node.contains("mesh"),
                             member(extension(node, "KHR_node_visibility"), "visible") == false});
      graph.nodes.back().cannot_mark =
          node.contains("camera") || !extension(node, "KHR_lights_punctual").is_null();
      read_extras(member(node, "extras"), graph.nodes.back());
    }
    for (const Json& skin : member(file_.root(), "skins")) {
      for (const std::size_t joint : indices_in(member(skin, "joints"))) {
        if (joint < graph.nodes.size()) graph.nodes[joint].cannot_mark = true;
      }
    }
    const Json& scenes = member(file_.root(), "scenes");
    if (scenes.empty()) {
      std::set<std::size_t> children;
      for (const SceneNode& node : graph.nodes) children.insert(node.children.begin(), node.children.end());
      for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        if (!children.contains(index)) graph.roots.push_back(index);
      }
      return graph;
    }
    const std::size_t index = whole(member(file_.root(), "scene"), 0);
    const Json& scene = *TRY(file_.item("scenes", index));
    graph.roots = indices_in(member(scene, "nodes"));
    if (scenes.size() > 1) {
      mesh_.warnings.push_back(fmt::format("of {} scenes only the default one, {}, is baked", scenes.size(),
                                           in_quotes(name_or(scene, "scenes", index), 64)));
    }
    return graph;
  }

  Status add_node(const Json& node, const aiMatrix4x4& transform) {
    const Shape& shape = *TRY(shape_of(node));
    const Json& attributes = member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    const auto translations = TRY(optional_accessor(member(attributes, "TRANSLATION"), 3));
    const auto rotations = TRY(optional_accessor(member(attributes, "ROTATION"), 4));
    const auto scales = TRY(optional_accessor(member(attributes, "SCALE"), 3));
    std::set<std::size_t> counts;
    for (const auto& given : {translations, rotations, scales}) {
      if (given) counts.insert(given->count);
    }
    if (counts.empty()) return add_placed(shape, transform, mesh_.triangles);
    if (counts.size() > 1)
      return bad_mesh("it is damaged: the attributes of EXT_mesh_gpu_instancing differ in count");
    if (instances_ += *counts.begin(); instances_ > max_instances)
      return bad_mesh("it has more than {} instances", max_instances);

    // The last first, like nodes, so that instancing a level does not change its hash.
    for (std::size_t i = *counts.begin(); i-- > 0;) {
      const Vec3 t = translations ? translations->point(i) : Vec3(0);
      const Vec3 r = rotations ? rotations->point(i) : Vec3(0);
      const auto w = static_cast<float>(rotations ? rotations->number(i, 3) : 1);
      const Vec3 s = scales ? scales->point(i) : Vec3(1);
      TRY(add_placed(shape, transform * compose({t.x, t.y, t.z}, {w, r.x, r.y, r.z}, {s.x, s.y, s.z}),
                     mesh_.triangles));
    }
    return {};
  }

  Result<std::optional<Accessor>> optional_accessor(const Json& index, std::size_t components) {
    if (index.is_null()) return std::optional<Accessor>();
    return std::optional(TRY(file_.accessor(whole(index), components)));
  }

  /// The triangles of a node's mesh, in the node's own space.
  Result<const Shape*> shape_of(const Json& node) {
    const std::size_t index = whole(member(node, "mesh"));
    const Json& mesh = *TRY(file_.item("meshes", index));
    const Json& weights = member(node.contains("weights") ? node : mesh, "weights");
    const auto [entry, is_new] = shapes_.try_emplace({index, &weights});
    if (is_new) {
      for (const Json& primitive : member(mesh, "primitives"))
        TRY(add_primitive(primitive, weights, entry->second));
    }
    return &entry->second;
  }

  Status add_morph_targets(const Json& targets, const Json& weights, std::size_t triangles,
                           Vertices& vertices) {
    for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
      TRY(file_.spend(bytes_per_part));
      const auto weight = weights.at(i).get<float>();
      if (weight == 0) continue;
      const auto target = TRY(optional_accessor(member(targets.at(i), "POSITION"), 3));
      if (!target) continue;
      if (target->count != vertices.positions.count)
        return bad_mesh("it is damaged: a morph target and its mesh differ in their number of vertices");
      TRY(file_.spend(triangles * sizeof(world::Triangle)));
      vertices.targets.emplace_back(weight, *target);
    }
    return {};
  }

  Status add_primitive(const Json& primitive, const Json& weights, Shape& shape) {
    TRY(file_.spend(bytes_per_part));
    std::size_t mode = whole(member(primitive, "mode"), triangle_list);
    const Json& position = member(member(primitive, "attributes"), "POSITION");
    if (mode < triangle_list || position.is_null()) return {};  // Points and lines are not solid.
    if (mode > triangle_fan) return bad_mesh("a primitive has the mode {}, which cannot be read", mode);

    Vertices vertices;
    std::optional<Accessor> indices;
    if (extension(primitive, "KHR_draco_mesh_compression").is_null()) {
      vertices.positions = TRY(file_.accessor(whole(position), 3));
      indices = TRY(optional_accessor(member(primitive, "indices"), 1));
    } else {
      const DracoMesh decoded = TRY(file_.decode_draco(primitive));
      vertices.positions = decoded.positions;
      indices = decoded.indices;
      mode = triangle_list;
    }
    const std::size_t corners = indices ? indices->count : vertices.positions.count;
    const std::size_t count = mode == triangle_list ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
    TRY(check_triangle_count(triangles_read_ += count));
    TRY(add_morph_targets(member(primitive, "targets"), weights, count, vertices));

    const auto vertex = [&](std::size_t corner) -> std::optional<Vec3> {
      const double index = indices ? indices->number(corner) : static_cast<double>(corner);
      if (!(index >= 0 && index < static_cast<double>(vertices.positions.count))) return std::nullopt;
      return vertices.at(static_cast<std::size_t>(index));
    };
    for (std::size_t i = 0; i < count; ++i) {
      const std::array<std::size_t, 3> at = corners_of(mode, i);
      if (const auto a = vertex(at[0]), b = vertex(at[1]), c = vertex(at[2]); a && b && c)
        shape.push_back({*a, *b, *c});
      else
        ++broken_triangles_;
    }
    return {};
  }

  File& file_;
  Mesh mesh_;
  std::map<std::pair<std::size_t, const Json*>, Shape> shapes_;  ///< By mesh and morph weights.
  std::size_t instances_ = 0;
  std::size_t triangles_read_ = 0;
  std::size_t broken_triangles_ = 0;
};

}  // namespace
}  // namespace gltf

Result<Mesh> read_gltf(const std::filesystem::path& path, std::string_view bytes, bool use_node_names) {
  const auto naming_the_file = [&](const Error& error) {
    return reworded(error, "{}: {}", in_quotes(path.string()), error.message);
  };
  try {
    Result<gltf::File> file = gltf::File::parse(path, bytes);
    if (!file) return naming_the_file(file.error());
    if (file->is_version_1()) return read_with_assimp(path, std::string(bytes), use_node_names);
    Result<Mesh> mesh = gltf::Reader(*file).read(use_node_names);
    if (!mesh) return naming_the_file(mesh.error());
    return mesh;
  } catch (const std::exception& error) {  // From the JSON library or from Draco.
    return bad_mesh("{} is damaged, cut short or not a glTF mesh: {}", in_quotes(path.string()),
                    in_quotes(error.what(), 300));
  }
}

}  // namespace packraid::content
