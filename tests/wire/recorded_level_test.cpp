#include "wire/recorded_level.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "content/files/files.hpp"
#include "tests/support/results.hpp"
#include "wire/recording.hpp"
#include "wire/recording_reader.hpp"

namespace packraid::wire {
namespace {

class RecordedLevel : public ::testing::Test {
 protected:
  void SetUp() override {
    world::LevelSource source{
        .triangles = {{{0, 0, 0}, {0, 0, 9}, {9, 0, 0}}, {{0, 3, 0}, {0, 3, 4}, {4, 3, 0}}},
        .cell_size_m = 0.5F,
        .links = {{world::LinkKind::drop, {1, 3, 1}, {4, 0, 2}, false, "ledge"},
                  {world::LinkKind::leap, {1, 0, 6}, {6, 0, 1}, true},
                  {world::LinkKind::ladder, {3, 0, 3}, {1.5F, 3, 1.5F}, true, "tower"}}};
    source.markers.doors = {{{{1, 0, 5}, {2, 2.4F, 0.2F}, 0.5F}, "gate", true}, {{{5, 0, 1}}}};
    level_ = bake(std::move(source));
    const auto reader = testing::must(RecordingReader::open(encode_start({}) + encode_level("a", *level_)));
    ASSERT_TRUE(reader.parse(RecordKind::level, 0, recorded_));
    mesh_ = testing::must(reader.payload(RecordKind::mesh, 0, max_description_bytes));
  }

  static std::shared_ptr<const world::Level> bake(world::LevelSource source) {
    const world::AgentSize agent;
    return testing::must(world::Level::bake(std::move(source), {&agent, 1}));
  }

  std::shared_ptr<const world::Level> level_;
  v1::RecordedLevel recorded_;
  std::string mesh_;
};

TEST_F(RecordedLevel, BakesAgainWithItsDoorsAndLinks) {
  const auto again = bake(testing::must(read_level(recorded_, mesh_)));
  EXPECT_EQ(again->hash(), level_->hash());
  EXPECT_TRUE(again->markers().doors.at(0).open);
  EXPECT_EQ(again->links().back().name, "tower");
}

// Never write the file again.
TEST_F(RecordedLevel, AStoredOneBakesToTheHashThatItHad) {
  const auto reader = testing::must(RecordingReader::open(
      testing::must(content::read_file("tests/wire/doors-v2.recording", max_recording_bytes))));
  v1::RecordedLevel stored;
  ASSERT_TRUE(reader.parse(RecordKind::level, 0, stored));
  const std::string mesh = testing::must(reader.payload(RecordKind::mesh, 0, max_description_bytes));
  const auto level = bake(testing::must(read_level(stored, mesh)));
  EXPECT_EQ(level->hash(), stored.hash());
  EXPECT_NEAR(level->markers().doors.at(0).box.size.x, 2, 0.05);
  ASSERT_EQ(level->links().size(), 2);
  EXPECT_EQ(level->links()[0].kind, world::LinkKind::drop);
  EXPECT_EQ(level->links()[1].kind, world::LinkKind::ladder);
}

TEST_F(RecordedLevel, DamagedDoorsAndLinksAreRefused) {
  using Level = v1::RecordedLevel;
  const std::function<void(Level&)> damages[] = {
      [](Level& level) { level.mutable_doors(0)->mutable_box()->set_yaw_rad(NAN); },
      [](Level& level) { level.mutable_doors(0)->mutable_box()->mutable_size()->set_x(-1); },
      [](Level& level) { level.mutable_doors(1)->clear_box(); },
      [](Level& level) { level.mutable_links(0)->set_kind(static_cast<Level::Link::Kind>(3)); },
      [](Level& level) { level.mutable_links(0)->mutable_start()->set_y(NAN); },
      [](Level& level) { level.mutable_links(1)->mutable_end()->set_x(40'000); },
      [](Level& level) { level.mutable_links(2)->mutable_end()->set_y(-1); },
      [](Level& level) {
        for (std::size_t i = 0; i < world::max_doors; ++i) *level.add_doors() = level.doors(0);
      },
      [](Level& level) {
        for (std::size_t i = 0; i < world::max_level_links; ++i) *level.add_links() = level.links(0);
      }};
  for (const auto& damage : damages) {
    Level level = recorded_;
    damage(level);
    const Result<world::LevelSource> source = read_level(level, mesh_);
    ASSERT_FALSE(source) << &damage - damages;
    EXPECT_EQ(source.error().reason, "RECORDING_DAMAGED");
  }
}

}  // namespace
}  // namespace packraid::wire
