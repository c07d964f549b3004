#include <gtest/gtest.h>

#include <algorithm>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;
using session::Phase;

Fight start(const std::string& setup, int players, const content::LevelProvider& levels) {
  const content::SessionContent content = must(content::parse_setup(setup, "setup", shipped_content()));
  return {session::Session(content.rules, must(content::plan_run(content, levels)), 7), players};
}

Fight start_in_field(const std::string& setup, int players) {
  return start(setup, players, [](const std::string&, std::span<const world::AgentSize> agents) {
    return open_field().bake({agents.begin(), agents.end()});
  });
}

/// Walks to the core, shooting whatever it can see and reviving whoever is near.
void play(Fight& fight, int seat) {
  const session::Player& player = fight.player(seat);
  const Vec3 eye = player.position + Vec3{0, 1.6F, 0};
  session::Input& hands = fight.hands(seat);
  hands.buttons = session::button::interact;
  float nearest = 30;
  for (const pack::Enemy& enemy : fight.session.enemies()) {
    const Vec3 chest = enemy.position + Vec3{0, 0.7F, 0};
    if (glm::distance(eye, chest) > nearest || !fight.session.terrain().line_of_sight(eye, chest)) continue;
    nearest = glm::distance(eye, chest);
    hands.aim = chest - eye;
    hands.buttons |= session::button::fire;
  }
  if (!fight.is_walking(seat) && fight.session.core()) fight.walk(seat, *fight.session.core());
}

TEST(Run, TheShippedOneCanBeWonThroughItsThreeStages) {
  Fight fight = start("", 2, [](const std::string& level, std::span<const world::AgentSize> agents) {
    return content::bake_stage_level("content/game", level, agents);
  });
  fight.after_tick = [&] {
    play(fight, 0);
    play(fight, 1);
  };
  ASSERT_TRUE(fight.run_until([&] { return fight.session.results().has_value(); }, 200));
  const session::Results& results = *fight.session.results();
  EXPECT_EQ(results.outcome, Phase::victory);
  EXPECT_EQ(results.stages_cleared, 3);
  EXPECT_EQ(fight.count(CueKind::core), 3);
  EXPECT_EQ(results.players.at(1).score.rewards, 700);
  EXPECT_EQ(results.players[0].score.kills + results.players[1].score.kills, fight.count(CueKind::death));
  EXPECT_GT(fight.count(CueKind::death), 5);
  for (std::size_t i = 0; i < fight.cues.size(); ++i) ASSERT_EQ(fight.cues[i].number, i + 1);
}

const std::string two_stages = R"(
  enemies.crawler = {damage = 200, field_of_view = 360}
  [[stages]]
  level = "a"
  player_spawns = [[0, 0, 0], [20, 0, 0]]
  core = [0, 0, -4]
  reward = 30
  packs = [{members = [{type = "crawler", at = [21, 0, 0]}]}]
  [[stages]]
  level = "b"
  player_spawns = [[-9, 0, 9]]
  core = [25, 0, 25]
  packs = [{members = [{type = "crawler", at = [0, 0, 0]}]}])";

void take_first_core(Fight& fight) {
  fight.walk(0, {0, 0, -4});
  fight.run(1);
  fight.press(0, session::button::interact, {});
}

TEST(Run, TheCorePaysEveryoneAndMovesThePartyOnAndDefeatGivesResults) {
  Fight fight = start_in_field(two_stages, 2);
  fight.press(0, session::button::interact, {});
  EXPECT_EQ(fight.session.stage(), 0) << "the core is out of reach";
  take_first_core(fight);
  ASSERT_EQ(fight.session.stage(), 1);
  EXPECT_EQ(fight.player(1).score.downs, 1);
  EXPECT_EQ(fight.player(1).health, 100);
  EXPECT_EQ(fight.player(1).score.rewards, 30);
  EXPECT_LT(glm::distance(fight.player(1).position, {-9, 0, 9}), 2);

  ASSERT_TRUE(fight.run_until_cue(CueKind::defeat, 10));
  EXPECT_EQ(fight.session.results()->outcome, Phase::defeat);
  EXPECT_EQ(fight.session.results()->stages_cleared, 1);
  EXPECT_EQ(fight.session.results()->players.at(0).score.damage_taken, 150);
  fight.clear_records();
  fight.run(2);
  EXPECT_TRUE(fight.cues.empty());
}

TEST(Run, AfterAResetPlaysLikeANewOne) {
  Fight used = start_in_field(two_stages, 2);
  used.hide(0, {5, 1, 0});
  take_first_core(used);
  used.run(9 - used.seconds());
  used.session.reset();
  used.clear_records();
  EXPECT_EQ(used.session.epoch(), 2);
  EXPECT_FALSE(used.session.results());
  EXPECT_TRUE(used.session.cover().empty());

  Fight fresh = start_in_field(two_stages, 2);
  for (Fight* fight : {&used, &fresh}) {
    take_first_core(*fight);
    fight->run(8);
  }
  const auto story = [](const session::Cue& cue) {
    return std::tuple(cue.number, cue.kind, cue.source, cue.target, cue.amount, cue.position);
  };
  EXPECT_TRUE(std::ranges::equal(used.cues, fresh.cues, {}, story, story));
  EXPECT_EQ(used.session.results()->duration, fresh.session.results()->duration);
  EXPECT_EQ(used.player(0).score.rewards, 30);
}

TEST(Run, WaitsForItsPlayersAndCanBeWonByClearingTheStage) {
  Fight fight = start_in_field(R"(
    run.start_players = 2
    enemies.crawler.health = 5
    stages = [{level = "a", goal = "cleared", player_spawns = [[0, 0, 0]], packs = [{at = [0, 0, 20], pack = "crawlers", members = [{type = "crawler"}]}]}])",
                               1);
  fight.shoot(0, 0);
  fight.run(2);
  EXPECT_EQ(fight.walked(0), 0);
  must(fight.session.join(Seat{3}));
  fight.run(1);
  EXPECT_GT(fight.walked(0), 5);
  fight.shoot(0, 0);
  EXPECT_EQ(fight.session.phase(), Phase::victory);
}

TEST(Run, EndedEarlyGivesResultsAndStandsStill) {
  Fight fight({.packs = "{at = [0, 0, 20], pack = 'crawlers'}"});
  fight.run(1);
  fight.session.end();
  fight.clear_records();
  fight.run(1);
  EXPECT_EQ(fight.session.results()->outcome, Phase::ended);
  EXPECT_EQ(fight.walked(0), 0);
}

TEST(Respawn, BringsANewEnemyAndKeepsCorpsesBounded) {
  Fight fight({.packs = "{respawn = 0.1, members = [{type = 'spitter', at = [0, 0, 9]}]}",
               .tuning = "enemies.spitter.health = 1"});
  fight.hands(0) = {.aim = {0, 0, 1}, .buttons = session::button::fire};
  fight.run(20);
  EXPECT_EQ(fight.player(0).score.kills, 100);
  EXPECT_EQ(fight.session.stashes().size(), 64);
}

}  // namespace
}  // namespace packraid::testing
