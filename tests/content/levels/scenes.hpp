#pragma once

#include <fmt/format.h>

#include <cmath>
#include <glm/trigonometric.hpp>
#include <string>
#include <utility>
#include <vector>

#include "tests/content/levels/exports.hpp"

// One scene, as each kind of tool would export it.
namespace packraid::testing {

/// An empty or, with a size, a box that stands on its position.
struct Node {
  std::string name;
  Vec3 position{};
  Vec3 size{};
  float yaw_degrees = 0;
  std::vector<std::pair<std::string, std::string>> properties;  ///< Values are JSON.
  int parent = -1;

  bool is_box() const { return size != Vec3(0); }
  LevelBuilder shape() const {
    return LevelBuilder().box({-size.x / 2, 0, -size.z / 2}, {size.x / 2, size.y, size.z / 2});
  }
};
using Scene = std::vector<Node>;

inline std::vector<int> children_of(const Scene& scene, int parent) {
  std::vector<int> children;
  for (int index = 0; index < std::ssize(scene); ++index) {
    if (scene[index].parent == parent) children.push_back(index);
  }
  return children;
}

/// Writes a.gltf and its buffer.
inline std::filesystem::path write_gltf(const Scratch& scratch, const Scene& scene) {
  std::vector<std::string> nodes;
  std::vector<std::string> meshes;
  std::vector<std::string> accessors;
  std::string bytes;
  for (const Node& node : scene) {
    std::vector<std::string> extras;
    extras.reserve(node.properties.size());
    for (const auto& [key, value] : node.properties) extras.push_back(fmt::format(R"("{}":{})", key, value));
    const float half = glm::radians(node.yaw_degrees) / 2;
    nodes.push_back(fmt::format(
        R"({{"name":"{}","translation":[{},{},{}],"rotation":[0,{},0,{}],"children":[{}],"extras":{{{}}}{}}})",
        node.name, node.position.x, node.position.y, node.position.z, std::sin(half), std::cos(half),
        fmt::join(children_of(scene, static_cast<int>(nodes.size())), ","), fmt::join(extras, ","),
        node.is_box() ? fmt::format(R"(,"mesh":{})", meshes.size()) : ""));
    if (!node.is_box()) continue;
    const std::vector<world::Triangle> triangles = node.shape().source.triangles;
    meshes.push_back(fmt::format(R"({{"primitives":[{{"attributes":{{"POSITION":{}}}}}]}})", meshes.size()));
    accessors.push_back(
        fmt::format(R"({{"bufferView":0,"byteOffset":{},"componentType":5126,"count":{},"type":"VEC3"}})",
                    bytes.size(), 3 * triangles.size()));
    bytes.append(reinterpret_cast<const char*>(triangles.data()), triangles.size() * sizeof(world::Triangle));
  }
  scratch.write("a.bin", bytes);
  return scratch.write(
      "a.gltf",
      fmt::format(R"({{"asset":{{"version":"2.0"}},"nodes":[{0}],"meshes":[{1}],"accessors":[{2}],
    "bufferViews":[{{"buffer":0,"byteLength":{3}}}],"buffers":[{{"uri":"a.bin","byteLength":{3}}}]}})",
                  fmt::join(nodes, ","), fmt::join(meshes, ","), fmt::join(accessors, ","), bytes.size()));
}

/// Writes a.fbx in centimetres with Z up. Every node has a pivot, for which Assimp adds nodes of its own.
inline std::filesystem::path write_fbx(const Scratch& scratch, const Scene& scene) {
  const auto numbers = [](Vec3 v) { return fmt::format("{},{},{}", 100 * v.x, -100 * v.z, 100 * v.y); };
  std::string objects;
  std::string connections;
  for (int id = 1; const Node& node : scene) {
    objects += fmt::format("Model: {}, \"Model::{}\", \"{}\" {{\nProperties70: {{\n", id, node.name,
                           node.is_box() ? "Mesh" : "Null");
    objects +=
        fmt::format("P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",{}\n", numbers(node.position));
    objects += fmt::format("P: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",0,0,{}\n", node.yaw_degrees);
    objects += "P: \"ScalingPivot\", \"Vector3D\", \"Vector\", \"\",1,2,3\n";
    for (const auto& [key, value] : node.properties) {
      const bool is_flag = value == "true";
      objects += fmt::format("P: \"{}\", \"{}\", \"\", \"U\",{}\n", key,
                             is_flag                  ? "bool"
                             : value.starts_with('"') ? "KString"
                                                      : "double",
                             is_flag ? "1" : value);
    }
    objects += "}\n}\n";
    connections += fmt::format("C: \"OO\",{},{}\n", id, node.parent + 1);
    if (node.is_box()) {
      std::vector<std::string> vertices;
      std::vector<int> indices;
      const LevelBuilder shape = node.shape();
      for (const auto& [a, b, c] : shape.source.triangles) {
        const int first = static_cast<int>(indices.size());
        vertices.insert(vertices.end(), {numbers(a), numbers(b), numbers(c)});
        indices.insert(indices.end(), {first, first + 1, -(first + 3)});
      }
      objects += fmt::format(
          "Geometry: {}, \"Geometry::\", \"Mesh\" {{\nVertices: *{} {{\na: {}\n}}\nPolygonVertexIndex: *{} "
          "{{\na: {}\n}}\n}}\n",
          1000 + id, 3 * vertices.size(), fmt::join(vertices, ","), indices.size(), fmt::join(indices, ","));
      connections += fmt::format("C: \"OO\",{},{}\n", 1000 + id, id);
    }
    ++id;
  }
  return scratch.write(
      "a.fbx",
      "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\n"
      "Properties70: {\nP: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
      "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n}\n}\nObjects: {\n" +
          objects + "}\nConnections: {\n" + connections + "}\n");
}

}  // namespace packraid::testing
