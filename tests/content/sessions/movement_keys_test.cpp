#include <gmock/gmock.h>

#include "content/sessions/load.hpp"
#include "sim/session/movement.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using ::testing::HasSubstr;

struct WithSetup {
  WithSetup(const std::string& game, const std::string& setup) {
    const content::TomlFile file(setup, "setup", problems);
    rules = content::read_setup(file.root(), content::load_session_content(game, problems)).rules;
    file.report_unknown_keys();
  }
  std::string messages() const {
    std::string all;
    for (const content::Problem& problem : problems.all()) all += problem.message + "\n";
    return all;
  }

  content::Problems problems;
  session::Rules rules;
};

TEST(MovementKeys, AnEmptyTableGivesTheDefaultGamesMoves) {
  const WithSetup bare("content/released", "[movement]");
  EXPECT_EQ(bare.messages(), "");
  EXPECT_TRUE(session::controller_rules(bare.rules.player) ==
              session::controller_rules(WithSetup("content/game", "").rules.player));
  EXPECT_FALSE(WithSetup("content/released", "").rules.player.movement);
}

TEST(MovementKeys, ASetupThatOnlyResizesThePlayerLoadsAndItsCrouchStillFitsIt) {
  const WithSetup small("content/game", "player = {height = 0.6, eye_height = 0.5, speed = 1}");
  EXPECT_EQ(small.messages(), "");
  const movement::Rules rules = session::controller_rules(small.rules.player).value();
  EXPECT_LT(rules.step_height, rules.crouch_height);
  EXPECT_LE(rules.crouch_height, 600);
  EXPECT_LE(rules.crouch_speed, 1000);
  EXPECT_LE(session::eye_height(small.rules.player, true), 0.5);
}

TEST(MovementKeys, AValueThatCannotWorkIsNamed) {
  const auto messages = [](const std::string& setup) { return WithSetup("content/game", setup).messages(); };
  EXPECT_THAT(messages("movement.crouch_height = 3"), HasSubstr("so 1.80 is used"));
  EXPECT_EQ(messages("movement = {crouch_height = 0, crouch_eye_height = 0.9}"), "");
  EXPECT_THAT(messages("movement.step_height = 0.2"), HasSubstr("no more than 26 degrees"));
  EXPECT_THAT(messages("movement.dash_cost = 101"), HasSubstr("can never pay"));
  EXPECT_THAT(messages("movement.gravity = -9.8"), HasSubstr("outside 1 to 100"));
  EXPECT_THAT(messages("movement.jump_hight = 1"), HasSubstr("jump_height"));
  EXPECT_THAT(messages("enemies.crawler.leap = 50"), HasSubstr("outside 0 to 12"));
}

}  // namespace
}  // namespace packraid::testing
