#include <gmock/gmock.h>

#include "tests/content/levels/exports.hpp"

namespace packraid::content {
namespace {

using ::testing::AllOf;
using testing::as_obj;
using ::testing::HasSubstr;
using testing::LevelBuilder;
using testing::load_bytes;
using testing::Loaded;
using ::testing::Not;

/// A hall whose faces all look inward, as a map editor makes it, with pillars.
LevelBuilder closed_hall() {
  LevelBuilder hall = LevelBuilder().box({0, 0, 0}, {24, 5, 20});
  for (world::Triangle& triangle : hall.source.triangles) std::swap(triangle.b, triangle.c);
  for (const float x : {5.0F, 11.0F, 17.0F}) hall.box({x, 0, 4}, {x + 1, 4.5F, 16});
  return hall;
}

Vec3 mirrored(Vec3 v) { return {-v.x, v.y, v.z}; }
Vec3 with_z_up(Vec3 v) { return {v.x, -v.z, v.y}; }

const auto no_advice =
    AllOf(Not(HasSubstr("--up")), Not(HasSubstr("--scale")), Not(HasSubstr("--flip-winding")));

TEST(Advice, NamesEverySettingThatAClosedMapNeedsAndNoOther) {
  const std::tuple<std::function<Vec3(Vec3)>, const char*, LevelOverrides> cases[] = {
      {mirrored, "use `--flip-winding`, or", {.flip_winding = true}},
      {with_z_up, "use `--up z`, or", {.up = UpAxis::z}},
      {[](Vec3 v) { return v * 100.0F; }, "use `--scale 0.01`, or", {.scale = 0.01}},
      {[](Vec3 v) { return v / 100.0F; }, "use `--scale 100`, or", {.scale = 100}},
      {[](Vec3 v) { return with_z_up(mirrored(v)) * 100.0F; },
       "use `--up z` and `--scale 0.01` and `--flip-winding`, or",
       {0.01, UpAxis::z, true}}};
  for (const auto& [change, advice, followed] : cases) {
    const std::string obj = as_obj(closed_hall(), change);
    EXPECT_THAT(load_bytes("a.obj", obj).problems, HasSubstr(advice));
    const Loaded cured = load_bytes("a.obj", obj, followed);
    ASSERT_EQ(cured.problems, "") << advice;
    EXPECT_NEAR(cured.level->markers().player_spawns[0].position.y, 0, 0.1);
  }
}

TEST(Advice, StartsFromTheSettingsThatAreMade) {
  const std::string obj = as_obj(closed_hall());
  EXPECT_THAT(load_bytes("a.obj", obj, {.flip_winding = true}).problems, HasSubstr("`flip_winding = false`"));
  EXPECT_THAT(load_bytes("a.obj", obj, {.scale = 0.01}).problems, HasSubstr("`--scale 1`"));
}

TEST(Advice, IsNotGivenToSoundLevelsThatOnlyLookWrong) {
  // Far more faces point down than up.
  LevelBuilder canopy = LevelBuilder().floor({0, 0}, {20, 20}).box({4, 0, 4}, {5, 3, 16});
  for (const float y : {5.0F, 5.5F, 6.0F, 6.5F}) {
    const LevelBuilder layer = LevelBuilder().floor({0, 0}, {20, 20}, y);
    for (const auto& [a, b, c] : layer.source.triangles) canopy.source.triangles.push_back({a, c, b});
  }
  LevelBuilder towers;
  for (int i = 0; i < 4; ++i) towers.box({12 * i, 0, 0}, {12 * i + 10, 8 + i, 10});
  const LevelBuilder block = LevelBuilder().box({0, 0, 0}, {20, 5, 20});
  const LevelBuilder skyscrapers = LevelBuilder()
                                       .floor({0, 0}, {220, 30})
                                       .box({10, 0, 10}, {20, 120, 20})
                                       .box({200, 0, 10}, {210, 120, 20});
  for (const LevelBuilder& builder : {canopy, towers, block, skyscrapers}) {
    const Loaded loaded = load_bytes("a.obj", as_obj(builder));
    EXPECT_TRUE(loaded.level) << loaded.problems;
    EXPECT_THAT(loaded.problems, no_advice);
  }
}

TEST(Advice, IsNotGivenWhereNothingHelps) {
  const Loaded loaded = load_bytes("a.obj", "v 0 0 0\nv 0 9 0\nv 0 0 9\nv 0 9 9\nf 1 2 4 3\n");
  EXPECT_THAT(loaded.problems, AllOf(HasSubstr("no floor"), no_advice));
}

}  // namespace
}  // namespace packraid::content
