#include <gmock/gmock.h>

#include "sim/world/shapes.hpp"
#include "tests/content/levels/exports.hpp"

namespace packraid::content {
namespace {

using ::testing::AllOf;
using testing::as_obj;
using ::testing::HasSubstr;
using testing::LevelBuilder;
using testing::load_bytes;
using testing::Loaded;

const std::string quad = "v 0 0 0\nv 0 0 10\nv 12 0 10\nv 12 0 0\nf 1 2 3 4\n";

LevelBuilder yard() { return LevelBuilder().floor({-12, -12}, {12, 12}).box({-4, 0, 0}, {4, 3, 1}); }

void expect_ground(const Loaded& loaded, Vec3 min, Vec3 max) {
  ASSERT_TRUE(loaded.level) << loaded.problems;
  EXPECT_LT(glm::distance(loaded.level->bounds().min, min), 0.001);
  EXPECT_LT(glm::distance(loaded.level->bounds().max, max), 0.001);
  EXPECT_NEAR(loaded.level->island_areas_m2(0)[0] / ((max.x - min.x - 0.9) * (max.z - min.z - 0.9)), 1, 0.05);
}

TEST(Obj, ReadsTheSameHoweverItWasSaved) {
  const Loaded clean = load_bytes("a.obj", quad);
  expect_ground(clean, {0, 0, 0}, {12, 0, 10});
  const std::string variants[] = {
      "v 0 0 0\r\nv 0 0 10\r\nv 12 0 10\r\nv 12 0 0\r\nf 1 2 3 4\r\n",
      "\xEF\xBB\xBF" + quad,
      "  v 0 0 0\n\n\tv 0 0 10\nv 12 0 10\nv 12 0 0\nf 1 2 3 4",
      "# from C:\\levels\\\n" + quad,
      "mtllib missing.mtl\nusemtl stone\n" + quad,
      "v 0 0 0\nv 0 0 10\nv 12 0 10\nv 12 0 0\nvn 0 1 0\nf -4//1 -3//1 -2//1 -1//1\nl 1 2\n"};
  for (const std::string& variant : variants) {
    const Loaded loaded = load_bytes("B.OBJ", variant);
    ASSERT_TRUE(loaded.level) << variant << loaded.problems;
    EXPECT_EQ(loaded.level->hash(), clean.level->hash()) << variant;
    EXPECT_EQ(loaded.problems, "");
  }
}

/// A unit square facing up, under a node with `transform`, with a texture that is not there.
std::string gltf(const std::string& transform, const std::string& buffer) {
  return R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
    "nodes":[{"translation":[100,5,0],"children":[1]},{"mesh":0,)" +
         transform + R"(}],
    "meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],
    "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
    "textures":[{"source":0}],"images":[{"uri":"missing.png"}],
    "accessors":[{"bufferView":0,"componentType":5126,"count":6,"type":"VEC3"}],
    "bufferViews":[{"buffer":0,"byteLength":72}],"buffers":[{)" +
         buffer + R"("byteLength":72}]})";
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string square_buffer() {
  return bytes_of<float>({0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0});
}

std::string glb(const std::string& transform) {
  std::string json = gltf(transform, "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<std::uint32_t>(json.size());
  return "glTF" + bytes_of<std::uint32_t>({2, size + 100, size}) + "JSON" + json +
         bytes_of<std::uint32_t>({72, 0x4E4942}) + square_buffer();
}

TEST(Gltf, AppliesNodeTransformsAndNeedsNoTextures) {
  const testing::Scratch scratch;
  const auto path = scratch.write("a.gltf", gltf(R"("scale":[10,1,20])", R"("uri":"a.bin",)"));
  EXPECT_THAT(testing::load(path).problems, HasSubstr("a.bin"));
  scratch.write("a.bin", square_buffer());
  expect_ground(testing::load(path), {100, 5, 0}, {110, 5, 20});
  expect_ground(load_bytes("A.GLB", glb(R"("scale":[10,1,20])")), {100, 5, 0}, {110, 5, 20});
}

TEST(Gltf, AMirroredFloorStillFacesUp) {
  expect_ground(load_bytes("a.glb", glb(R"("scale":[-10,1,20])")), {90, 5, 0}, {100, 5, 20});
}

std::string fbx(int up_axis, double centimetres_per_unit, const std::string& vertices) {
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
GlobalSettings: {{
  Properties70: {{
    P: "UpAxis", "int", "Integer", "",{}
    P: "UnitScaleFactor", "double", "Number", "",{}
  }}
}}
Objects: {{
  Geometry: 1, "Geometry::floor", "Mesh" {{
    Vertices: *12 {{
      a: {}
    }}
    PolygonVertexIndex: *4 {{
      a: 0,1,2,-4
    }}
  }}
  Model: 2, "Model::floor", "Mesh" {{
    Properties70: {{
      P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2
    }}
  }}
}}
Connections: {{
  C: "OO",2,0
  C: "OO",1,2
}}
)",
                     up_axis, centimetres_per_unit, vertices);
}

TEST(Fbx, FollowsTheUnitsAndUpAxisThatItDeclares) {
  expect_ground(load_bytes("a.fbx", fbx(1, 100, "0,0,0,0,0,5,6,0,5,6,0,0")), {0, 0, 0}, {12, 0, 10});
  expect_ground(load_bytes("a.FBX", fbx(2, 1, "0,0,0,600,0,0,600,500,0,0,500,0")), {0, 0, -10}, {12, 0, 0});
}

TEST(Fbx, UnitsThatWouldMakeItTinyAreIgnoredWithAWarning) {
  const Loaded loaded = load_bytes("a.fbx", fbx(1, 1, "0,0,0,0,0,5,6,0,5,6,0,0"));
  expect_ground(loaded, {0, 0, 0}, {12, 0, 10});
  EXPECT_THAT(loaded.problems, HasSubstr("units that the file declares"));
}

TEST(Mesh, AFileThatIsNoMeshIsRefusedWithTheCause) {
  const std::string whole = glb(R"("scale":[10,1,20])");
  const std::tuple<const char*, std::string, const char*> cases[] = {
      {"a.blend", quad, "export it as .obj"},
      {"a.obj", "", "damaged"},
      {"a.obj", "this is not a mesh of any kind\n", "damaged"},
      {"a.obj", quad + "f 1 2 99\n", "index out of range"},
      {"a.obj", "\xFF\xFEv", "UTF-16"},
      {"a.obj", "v nan 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n", "NaN"},
      {"a.glb", whole.substr(0, whole.size() - 40), "cut short"},
      {"a.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"},
      {"a.fbx", fbx(1, 1, "0,0,0").substr(0, 260), "cut short"}};
  for (const auto& [name, bytes, cause] : cases) {
    const Loaded loaded = load_bytes(name, bytes);
    EXPECT_FALSE(loaded.level) << cause;
    EXPECT_THAT(loaded.problems, HasSubstr(cause));
  }
  EXPECT_THAT(testing::load("no/such.obj").problems, HasSubstr("No such file"));
}

TEST(Conventions, ReversedWindingIsNamedAndCured) {
  const std::string mirrored = as_obj(yard(), [](Vec3 v) { return Vec3(-v.x, v.y, v.z); });
  const Loaded wrong = load_bytes("a.obj", mirrored);
  EXPECT_FALSE(wrong.level);
  EXPECT_THAT(wrong.problems, AllOf(HasSubstr("winding"), HasSubstr("--flip-winding")));
  EXPECT_NEAR(load_bytes("a.obj", mirrored, {.flip_winding = true}).level->island_areas_m2(0)[0], 520, 15);
}

TEST(Conventions, ZUpIsNamedAndCured) {
  const std::string z_up = as_obj(yard(), [](Vec3 v) { return Vec3(v.x, -v.z, v.y); });
  const Loaded wrong = load_bytes("a.obj", z_up);
  EXPECT_FALSE(wrong.level);
  EXPECT_THAT(wrong.problems, HasSubstr("--up z"));
  EXPECT_EQ(load_bytes("a.obj", z_up, {.up = UpAxis::z}).level->hash(),
            load_bytes("a.obj", as_obj(yard())).level->hash());
  EXPECT_THAT(load_bytes("a.obj", as_obj(yard()), {.up = UpAxis::z}).problems, HasSubstr("--up y"));
}

TEST(Conventions, CentimetresAreNamedAndCured) {
  const std::string centimetres = as_obj(yard(), [](Vec3 v) { return v * 200.0F; });
  const Loaded wrong = load_bytes("a.obj", centimetres);
  EXPECT_FALSE(wrong.level);
  EXPECT_THAT(wrong.problems, AllOf(HasSubstr("centimetres"), HasSubstr("--scale 0.01")));
  const Loaded right = load_bytes("a.obj", centimetres, {.scale = 0.01});
  EXPECT_EQ(right.problems, "");
  EXPECT_FLOAT_EQ(world::width_of(right.level->bounds()), 48);
}

TEST(Conventions, ALevelWithNoFloorIsNeverFine) {
  const Loaded tiny = load_bytes("a.obj", as_obj(yard()), {.scale = 0.01});
  EXPECT_FALSE(tiny.level);
  EXPECT_THAT(tiny.problems, AllOf(HasSubstr("no floor"), HasSubstr("--scale")));
}

TEST(Strays, AreLeftOutAndTheLevelBakesWhereItBelongs) {
  const std::uint64_t clean = load_bytes("a.obj", as_obj(yard())).level->hash();
  for (const Vec3 at : {Vec3(0, -2000, 0), Vec3(9000, 0, 0), Vec3(0, 0, 1e20F), Vec3(NAN)}) {
    for (const float size : {1.0F, 500.0F}) {
      LevelBuilder builder = yard();
      builder.source.triangles.push_back({at, at + Vec3(0, 0, size), at + Vec3(size, 0, 0)});
      const Loaded loaded = load_bytes("a.obj", as_obj(builder));
      ASSERT_TRUE(loaded.level) << loaded.problems;
      EXPECT_EQ(loaded.level->hash(), clean);
      EXPECT_THAT(loaded.problems, HasSubstr("warning: left out 1 "));
    }
  }
}

}  // namespace
}  // namespace packraid::content
