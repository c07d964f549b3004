// The rules of the mission holdout that a scenario's bots cannot show. tests/e2e/test_holdout.py has the
// rest.

#include <gtest/gtest.h>

#include <algorithm>

#include "content/files/files.hpp"
#include "content/files/toml_draft.hpp"
#include "content/sessions/game_library.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

/// The mission, with enemies that neither move nor see.
std::shared_ptr<const content::Game> quiet_holdout() {
  const auto library = must(content::GameLibrary::open(content::shipped("content")));
  const content::Mission* mission = must(content::find_mission(library->missions(), "holdout"));
  content::TomlDraft setup(mission->difficulties.front().setup);
  setup.merge("");
  for (const char* type : {"crawler", "spitter", "lobber", "rat", "magpie", "skunk"}) {
    setup.set_nested({"enemies", type, "speed"}, 0);
    setup.set_nested({"enemies", type, "sight_range"}, 1);
  }
  return must(library->game(setup.text()));
}

/// A gunner in seat 0 and a medic in seat 1.
class Holdout : public ::testing::Test {
 protected:
  Holdout() {
    join(0, 1, "gunner");
    join(1, 2, "medic");
  }

  void join(std::uint8_t seat, std::uint32_t participant, std::string_view loadout) {
    const content::PartyRules party = content::with_loadouts({}, game->loadouts);
    const content::LoadoutOption* option = must(content::find_loadout(party, loadout));
    must(session.join(Seat{seat}, ParticipantId{participant}, content::equip(*option, {}, game->rules)));
  }

  void run_to(int second) {
    while (session.now() < std::chrono::seconds(second)) {
      session.tick();
      must(session.check_invariants());
    }
  }

  int field(std::uint8_t seat, std::string_view name) const {
    const std::size_t index = session::index_of_name(game->rules.declared.fields, name).value();
    const auto found = std::ranges::find_if(session.fields(), [&](const session::FieldValue& one) {
      return one.entity == entity_of(Seat{seat}) && one.field == index;
    });
    return found == session.fields().end() ? 0 : found->value;
  }

  std::shared_ptr<const content::Game> game = quiet_holdout();
  session::Session session = game->start(1);
};

TEST_F(Holdout, ALateJoinerHasAKitAndMakesTheWavesLarger) {
  run_to(1);
  join(2, 3, "gunner");
  run_to(6);
  EXPECT_EQ(field(2, "ammo"), 30);
  EXPECT_EQ(field(2, "grenades"), 3);
  EXPECT_EQ(session.enemies().size(), 5U);
}

TEST_F(Holdout, LeavingDoesNotThinTheWaves) {
  run_to(1);
  session.leave(Seat{1});
  run_to(6);
  EXPECT_EQ(session.enemies().size(), 4U);  // One player alone would meet 2.
}

TEST_F(Holdout, ComingBackUnderAnotherNameBringsNothing) {
  run_to(1);
  session.leave(Seat{1});
  join(1, 3, "medic");
  run_to(2);
  EXPECT_EQ(field(1, "ammo") + field(1, "spare") + field(1, "grenades"), 0);
  EXPECT_GT(field(1, "next_heal"), session.now().count());
}

TEST_F(Holdout, OnlyWavesThatAPlayerStayedThroughPayABonus) {
  run_to(60);
  session.leave(Seat{1});
  run_to(62);
  join(1, 2, "medic");
  run_to(179);
  join(2, 3, "gunner");
  run_to(181);
  ASSERT_EQ(session.phase(), session::Phase::victory);
  EXPECT_EQ(session.player(Seat{0})->score.rewards, 100 + 4 * 60);
  EXPECT_EQ(session.player(Seat{1})->score.rewards, 100 + 3 * 60);
  EXPECT_EQ(session.player(Seat{2})->score.rewards, 100);
}

}  // namespace
}  // namespace packraid::testing
