#include <fmt/format.h>
#include <gmock/gmock.h>

#include "content/files/files.hpp"
#include "content/levels/mesh.hpp"
#include "content/levels/meshes/assimp_reader.hpp"
#include "content/levels/source_files.hpp"
#include "sim/core/random.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::content {
namespace {

using testing::must;

const std::filesystem::path sample_exports = "tests/e2e/exports";

std::string random_numbers(Random& random, int count) {
  std::vector<double> numbers(count);
  for (double& number : numbers) number = random.between(-2, 2);
  return fmt::to_string(fmt::join(numbers, ","));
}

/// A tree of turned, scaled and mirrored nodes, over a list, a strip and a fan of the 12 points in "a.bin".
std::string random_gltf(Random& random) {
  constexpr int count = 15;
  std::vector<std::string> nodes;
  for (int i = 0; i < count; ++i) {
    std::string node = fmt::format(R"({{"mesh":{})", i % 2);
    if (2 * i + 3 < count) node += fmt::format(R"(,"children":[{},{}])", 2 * i + 2, 2 * i + 3);
    if (random.unit() < 0.2) {
      node += R"(,"matrix":[)";
      for (const int last : {0, 0, 0, 1}) node += random_numbers(random, 3) + (last == 0 ? ",0," : ",1]");
    } else {
      for (const auto& [key, size] : {std::pair("translation", 3), {"rotation", 4}, {"scale", 3}}) {
        if (random.unit() < 0.7) node += fmt::format(R"(,"{}":[{}])", key, random_numbers(random, size));
      }
    }
    nodes.push_back(node + "}");
  }
  return fmt::format(R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":{}}}],"nodes":[{}],)",
                     random.unit() < 0.5 ? "[0]" : "[0,1]", fmt::join(nodes, ",")) +
         R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}},{"attributes":{"POSITION":0},"mode":5}]},
                      {"primitives":[{"attributes":{"POSITION":0},"mode":6}]}],
            "accessors":[{"bufferView":0,"componentType":5126,"count":12,"type":"VEC3"}],
            "bufferViews":[{"buffer":0,"byteLength":144}],"buffers":[{"uri":"a.bin","byteLength":144}]})";
}

std::vector<Vec3> corners_in(const Mesh& mesh) {
  std::vector<Vec3> corners;
  for (const auto& [a, b, c] : mesh.triangles) corners.insert(corners.end(), {a, b, c});
  return corners;
}

void expect_as_assimp_reads_it(const std::filesystem::path& path) {
  const Mesh theirs = must(read_with_assimp(path, must(read_file(path, 1 << 20)), true));
  EXPECT_TRUE(corners_in(must(read_mesh(path))) == corners_in(theirs)) << path;
}

// Release 0.1 read glTF with Assimp, and its clients and recordings know a level by the hash of its
// triangles.
TEST(Gltf, GivesExactlyTheTrianglesThatAssimpDoes) {
  Random random(1);
  const testing::Scratch scratch;
  std::vector<float> points(36);
  for (int i = 0; i < 40; ++i) {
    for (float& number : points) number = static_cast<float>(random.between(-50, 50));
    scratch.write("a.bin", {reinterpret_cast<const char*>(points.data()), points.size() * sizeof(float)});
    expect_as_assimp_reads_it(scratch.write("a.gltf", random_gltf(random)));
  }
  expect_as_assimp_reads_it(sample_exports / "plain.gltf");
  expect_as_assimp_reads_it(sample_exports / "draco.glb");
  expect_as_assimp_reads_it(sample_exports / "fallback.gltf");
}

TEST(Gltf, WithAnyDigitOrByteChangedLoadsOrIsRefusedWithItsName) {
  Random random(2);
  const testing::Scratch scratch;
  for (const char* name : {"instanced.gltf", "meshopt.glb", "quantized.glb"}) {
    const std::string whole = must(read_file(sample_exports / name, 1 << 20));
    int refused = 0;
    for (int i = 0; i < 150; ++i) {
      std::string bytes = whole;
      const auto anywhere = static_cast<std::size_t>(random.unit() * static_cast<double>(bytes.size()));
      const std::size_t at = i % 3 == 0 ? anywhere : bytes.find_first_of("0123456789", anywhere);
      bytes[std::min(at, bytes.size() - 1)] = static_cast<char>('0' + random.unit() * 10);
      const Result<Mesh> mesh = read_mesh(scratch.write(name, bytes));
      if (mesh) continue;
      ++refused;
      EXPECT_THAT(mesh.error().message, ::testing::HasSubstr(name));
    }
    EXPECT_GT(refused, 20) << name;
  }
}

TEST(SourceFiles, AreTheLevelFileItsMeshAndThatMeshsBuffers) {
  const testing::Scratch scratch;
  std::filesystem::copy(sample_exports, scratch.path() / "art");
  const auto level = scratch.write("town.toml", R"(mesh = 'art\space name.gltf')");
  EXPECT_THAT(must(level_source_files(level)),
              ::testing::ElementsAre(level, scratch.path() / "art/space name.gltf",
                                     scratch.path() / "art/space name.bin"));
  EXPECT_THAT(must(level_source_files(sample_exports / "meshopt.glb")),
              ::testing::ElementsAre(sample_exports / "meshopt.glb"));
}

}  // namespace
}  // namespace packraid::content
