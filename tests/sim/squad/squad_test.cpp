#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using session::CueKind;
using squad::Kind;

const std::string one_squad = "{orders = 'patrol', at = [0, 0, 0], pack = 'crawlers'}";
const std::string sentry = "{orders = 'guard', members = [{type = 'spitter', at = [-28, 0, -15]}]}";

/// Squads that take no notice of the player, who stands in a corner.
Scene patrol(const world::Markers& markers, const std::string& tuning = "",
             const std::string& packs = one_squad) {
  Scene scene{.players = {{-28, 0, -28}},
              .packs = packs,
              .tuning = "enemies.crawler = {sight_range = 0, hearing = 0, health = 1, items = 2}\n" + tuning};
  scene.level.source.markers = markers;
  return scene;
}

world::Markers everything() {
  return {.pack_spawns = {{{-20, 0, 20}}, {{-22, 0, 22}}, {{20, 0, -20}}},
          .waypoints = {{{20, 0, 20}, "", 2}, {{0, 0, -22}}},
          .containers = {{{-20, 0, 0}, "", 1, {"scrap", "scrap", "battery"}}},
          .hold_posts = {{{22, 0, 0}}}};
}

std::string lone_squads(int count) {
  std::string packs;
  for (int i = 0; i < count; ++i)
    packs += fmt::format("{{orders = 'patrol', at = [{}, 0, 0], members = [{{type = 'crawler'}}]}},", i);
  return packs;
}

squad::SquadStatus status(const Fight& fight, std::size_t index = 0) {
  return fight.session.squads().squads.at(index);
}

float distance(const Fight& fight, int member, Vec3 point) {
  return glm::distance(fight.enemy(member).position, point);
}

std::set<Kind> kinds_chosen(Fight& fight) {
  std::set<Kind> kinds;
  for (int look = 0; look < 40; ++look) {
    fight.run(0.5);
    for (const squad::SquadStatus& squad : fight.session.squads().squads) {
      if (squad.objective) kinds.insert(squad.objective->kind);
    }
  }
  return kinds;
}

TEST(Catalog, ScoresAnchorsByDensityAndRaisesWaypoints) {
  const Fight fight(patrol(everything()));
  std::vector<std::pair<Kind, double>> entries;
  for (const squad::Objective& objective : fight.session.squads().catalog)
    entries.emplace_back(objective.kind, objective.priority);
  EXPECT_EQ(entries, (decltype(entries){{Kind::reposition, 1},
                                        {Kind::reposition, 0.5},
                                        {Kind::poi, 2.5},
                                        {Kind::poi, 1.25},
                                        {Kind::hold, 1},
                                        {Kind::loot, 1}}));
}

TEST(Catalog, WithEveryPointAtTheOriginIsAnError) {
  const Scene scene = patrol({.pack_spawns = {{}}, .waypoints = {{}, {}}});
  EXPECT_THAT([&] { return Fight(scene).seconds(); },
              ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr("BAD_CATALOG")));
}

TEST(Objective, IsReachedWhenTheLeaderIsWithinReach) {
  for (const float reach : {8.0F, 2.0F}) {
    Fight fight(patrol({.waypoints = {{{20, 0, 20}}}}, fmt::format("squads.reach = {}", reach)));
    ASSERT_TRUE(fight.run_until([&] { return status(fight).reached == 1; }, 10));
    EXPECT_NEAR(distance(fight, 0, {20, 0, 20}), reach, 0.5);
  }
}

TEST(Objective, AHoldLastsItsDwell) {
  for (const double dwell : {3.0, 9.0}) {
    Fight fight(patrol({.hold_posts = {{{20, 0, 0}}}}, fmt::format("squads.hold_time = {}", dwell)));
    ASSERT_TRUE(fight.run_until([&] { return distance(fight, 0, {20, 0, 0}) <= 8; }, 5));
    const double came = fight.seconds();
    ASSERT_TRUE(fight.run_until([&] { return status(fight).reached == 1; }, 10));
    EXPECT_NEAR(fight.seconds() - came, dwell, 0.15);
    EXPECT_LT(distance(fight, 0, {20, 0, 0}), 0.5);
  }
}

TEST(Objective, TimesOutAfterTwoMinutes) {
  Fight fight(patrol({.waypoints = {{{20, 0, 20}}}}, "enemies.slow = {base = 'crawler', speed = 0.1}",
                     "{orders = 'patrol', at = [0, 0, 0], members = [{type = 'slow'}]}"));
  fight.run(119.9);
  EXPECT_EQ(status(fight).timed_out, 0);
  EXPECT_NEAR(fight.walked(0), 120 * 0.1 * 0.7, 0.1);
  fight.run(0.3);
  EXPECT_EQ(status(fight).timed_out, 1);
}

TEST(Objective, ThatCannotBeReachedIsGivenUpForAnother) {
  // One lies on another island, and one behind cover that closes a corridor.
  Scene scene = patrol({.waypoints = {{{45, 0, 0}, "", 1e6}, {{0, 0, 45}, "", 1e4}, {{-20, 0, 0}}},
                        .cover = {{{0, 0, 35}, {6, 2, 1}}}});
  scene.level.floor({40, -5}, {50, 5}).floor({-2, 30}, {2, 50});
  Fight fight(scene);
  ASSERT_TRUE(fight.run_until([&] { return distance(fight, 0, {-20, 0, 0}) < 8.1; }, 5));
  EXPECT_EQ(status(fight).invalidated, 2);
}

TEST(Objective, IsInvalidatedWhenAPlayerEmptiesTheContainer) {
  Fight fight(patrol({.containers = {{{-27, 0, -28}, "", 1, {"scrap"}}}}));
  fight.run(1);
  fight.press(0, session::button::interact, {});
  fight.run(0.2);
  fight.clear_records();
  fight.run(1);
  EXPECT_EQ(fight.player(0).score.items, 1);
  EXPECT_EQ(status(fight).invalidated, 1);
  EXPECT_EQ(fight.walked(0), 0);
}

TEST(Choice, FollowsPriorityAndTheSquadsKey) {
  Fight fight(patrol({.waypoints = {{{25, 0, 25}, "", 3}, {{-25, 0, 25}, "", 1}}}, "squads.sharing = true",
                     lone_squads(20)));
  int first = 0;
  std::set<std::vector<bool>> patterns;
  for (int run = 0; run < 20; ++run, fight.session.reset()) {
    fight.run(0.1);
    std::vector<bool> pattern;
    for (const squad::SquadStatus& squad : fight.session.squads().squads)
      pattern.push_back(squad.objective->position.x > 0);
    first += static_cast<int>(std::ranges::count(pattern, true));
    patterns.insert(pattern);
  }
  EXPECT_NEAR(first, 300, 30);
  EXPECT_GT(patterns.size(), 15);
}

TEST(Choice, GivesSquadsDifferentObjectivesWhileAnyAreFreeUnlessTheyShare) {
  const world::Markers markers{.waypoints = {{{25, 0, 25}, "", 1e6}, {{-25, 0, 25}}, {{25, 0, -25}}}};
  for (const bool sharing : {false, true}) {
    Fight fight(patrol(markers, fmt::format("squads.sharing = {}", sharing), lone_squads(4)));
    fight.run(5);
    std::set<std::pair<bool, bool>> quarters;
    for (int i = 0; i < 3; ++i)
      quarters.emplace(fight.enemy(i).position.x > 0, fight.enemy(i).position.z > 0);
    EXPECT_EQ(quarters.size(), sharing ? 1 : 3);
    EXPECT_GT(fight.walked(3), 15) << "with none free, it shares";
  }
}

TEST(Leader, WhenItDiesTheNextLeadsToTheSameObjective) {
  Fight fight(patrol({.waypoints = {{{25, 0, 25}}, {{25, 0, -25}}, {{-25, 0, 25}}}}, "tactics.memory = 0",
                     R"({orders = "patrol", members = [{type = "crawler", at = [-3, 0, -3]},
                                                       {type = "crawler", at = [3, 0, -3]}]})"));
  fight.run(0.5);
  const squad::Objective objective = status(fight).objective.value();
  fight.shoot(0, 0);
  fight.run(0.5);
  ASSERT_FALSE(fight.is_alive(0));
  EXPECT_EQ(status(fight).leader, fight.enemy(1).id);
  EXPECT_EQ(status(fight).objective->id, objective.id);
  EXPECT_TRUE(fight.run_until([&] { return distance(fight, 1, objective.position) < 8.1; }, 12));
}

TEST(Roles, SpreadMembersWithinSplinterOfTheObjective) {
  for (const float splinter : {25.0F, 4.0F}) {
    Fight fight(patrol({.hold_posts = {{{15, 0, 15}}}}, fmt::format("squads.splinter = {}", splinter)));
    fight.run(12);
    const squad::SquadStatus squad = status(fight);
    EXPECT_EQ(squad.members[1].role, squad::Role::cover);
    EXPECT_EQ(squad.members[2].role, squad::Role::stagger);
    for (int i = 0; i < 4; ++i) EXPECT_LT(distance(fight, i, {15, 0, 15}), splinter);
    EXPECT_NEAR(distance(fight, 1, {15, 0, 15}), 0.27 * splinter, 0.5);
    EXPECT_NEAR(distance(fight, 2, {15, 0, 15}), 0.31 * splinter, 0.5);
    EXPECT_LT(distance(fight, 3, {15, 0, 15}), 2.5);
  }
}

TEST(Leash, BringsAMemberBackToTheLeaderBeforeTheObjective) {
  const std::string packs = R"({orders = "patrol", members = [{type = "post", at = [-25, 0, 0]},
                                                              {type = "crawler", at = [25, 0, 0]}]})";
  for (const float leash : {45.0F, 80.0F}) {
    Fight fight(patrol(
        {.waypoints = {{{25, 0, 25}}}},
        fmt::format("enemies.post = {{base = 'crawler', speed = 0}}\nsquads.leash = {}", leash), packs));
    fight.run(3);
    EXPECT_EQ(fight.why(1).layer, leash == 45 ? pack::Layer::squad : pack::Layer::objective);
    EXPECT_EQ(fight.enemy(1).position.x < 10, leash == 45);
  }
}

TEST(Cascade, PutsSelfBeforeCombatBeforeTheObjective) {
  Scene scene =
      patrol({.waypoints = {{{25, 0, 25}}}}, "enemies.spitter = {sight_range = 12, field_of_view = 360}",
             "{orders = 'patrol', members = [{type = 'spitter', at = [-20, 0, -20]}]}");
  scene.players = {{-5, 0, -5}};
  Fight fight(scene);
  fight.run(0.5);
  EXPECT_EQ(fight.why(0).layer, pack::Layer::objective);
  ASSERT_TRUE(fight.run_until_cue(CueKind::hit, 6));
  EXPECT_EQ(fight.why(0).layer, pack::Layer::combat);
  fight.walk(0, fight.enemy(0).position);
  EXPECT_TRUE(fight.run_until([&] { return fight.why(0).layer == pack::Layer::self; }, 3));
  fight.session.leave(Seat{0});
  EXPECT_TRUE(fight.run_until([&] { return distance(fight, 0, {25, 0, 25}) < 8.1; }, 25));
}

TEST(Loot, MovesFromTheContainerToTheMemberAndDropsWhenItDies) {
  Fight fight(patrol({.containers = {{{-20, 0, 0}, "", 1, {"a", "b", "c"}}}}, "", lone_squads(1)));
  ASSERT_TRUE(fight.run_until_cue(CueKind::loot, 8));
  EXPECT_LE(distance(fight, 0, {-20, 0, 0}), 1.5);
  EXPECT_EQ(fight.why(0).items, 5);
  EXPECT_EQ(fight.session.stashes()[0].items, 0);
  fight.shoot(0, 0);
  ASSERT_EQ(fight.session.stashes().size(), 2);
  EXPECT_TRUE(fight.session.stashes()[1].corpse);
  EXPECT_EQ(fight.session.stashes()[1].items, 5);
}

TEST(Loot, AggressivenessSetsHowOftenItIsChosen) {
  const world::Markers markers{.waypoints = {{{25, 0, 25}, "", 0.8F}},
                               .containers = {{{-20, 0, 20}, "", 1, {"a"}}}};
  for (const double greed : {0.0, 0.5, 0.8, 1.0}) {
    Fight fight(patrol(markers, fmt::format("squads = {{sharing = true, loot_aggressiveness = {}}}", greed),
                       lone_squads(25)));
    int looters = 0;
    for (int run = 0; run < 8; ++run, fight.session.reset()) {
      fight.run(0.1);
      for (const squad::SquadStatus& squad : fight.session.squads().squads)
        looters += squad.objective->kind == Kind::loot ? 1 : 0;
    }
    EXPECT_NEAR(looters, 200 * greed, greed == 0 || greed == 1 ? 0 : 20);
  }
}

/// The player hides from a sentry of another pack.
Fight after_a_sighting(const std::string& tuning = "") {
  Fight fight(patrol({}, "enemies.spitter.speed = 0\n" + tuning, lone_squads(1) + sentry));
  fight.run(0.2);
  fight.hide(0, {-28, 1, 0});
  return fight;
}

TEST(Hunt, SendsASquadToWhereAnotherPackLastSawAPlayerUnlessItIsOff) {
  for (const bool on : {true, false}) {
    Fight fight = after_a_sighting(fmt::format("squads.hunt = {}", on));
    EXPECT_EQ(fight.run_until([&] { return fight.distance(0, 0) < 8.5; }, 10), on);
  }
}

TEST(Hunt, EndsBeforeAnyoneMovesWhenThePlayerIsGone) {
  Fight fight = after_a_sighting();
  ASSERT_TRUE(
      fight.run_until([&] { return fight.walked(0) > 3 && fight.session.now().count() % 3 == 1; }, 3));
  fight.session.disconnect(Seat{0});
  fight.clear_records();
  fight.run(2);
  EXPECT_EQ(fight.walked(0), 0);
}

TEST(Settings, EachSwitchTakesAwayItsKindAlone) {
  const std::set all{Kind::reposition, Kind::loot, Kind::poi, Kind::hold};
  Fight usual(patrol(everything(), "", lone_squads(6)));
  EXPECT_EQ(kinds_chosen(usual), all);
  for (const Kind off : {Kind::loot, Kind::poi, Kind::hold}) {
    Fight fight(patrol(everything(), fmt::format("squads.{} = false", name_of(off)), lone_squads(6)));
    std::set expected = all;
    expected.erase(off);
    EXPECT_EQ(kinds_chosen(fight), expected);
    EXPECT_EQ(fight.session.stashes()[0].items, off == Kind::loot ? 3 : 0);
  }
  Fight idle(patrol(everything(), "squads.objectives = false"));
  idle.run(5);
  EXPECT_EQ(idle.walked(0), 0);
}

TEST(Settings, ChooseAloneSendsEachMemberToAnObjectiveOfItsOwn) {
  const world::Markers corners{.containers = {{{-22, 0, 22}, "", 1, {"a"}},
                                              {{22, 0, 22}, "", 1, {"a"}},
                                              {{22, 0, -22}, "", 1, {"a"}},
                                              {{-22, 0, 0}, "", 1, {"a"}}}};
  for (const bool alone : {false, true}) {
    Fight fight(
        patrol(corners, fmt::format("squads = {{choose_alone = {}, leash = 5, splinter = 5}}", alone)));
    fight.run(10);
    int looters = 0;
    for (int member = 0; member < 4; ++member) looters += fight.why(member).items > 2 ? 1 : 0;
    EXPECT_EQ(looters, alone ? 4 : 1);
    EXPECT_EQ(fight.session.squads().squads.size(), alone ? 4 : 1);
  }
}

TEST(Status, AloneIsEnoughForTheSixChecks) {
  Fight fight(patrol(everything(), "tactics.memory = 0",
                     R"({orders = "patrol", at = [0, 0, 5], members = [{type = "crawler", count = 4}]},
                        {orders = "patrol", at = [5, 0, 0], members = [{type = "crawler", count = 3}]},
                        {orders = "guard", members = [{type = "crawler", at = [-10, 0, -25]}]})"));
  fight.run(0.5);
  const squad::Report early = fight.session.squads();
  fight.shoot(0, 7);
  fight.run(1);
  const squad::Report later = fight.session.squads();

  EXPECT_GT(std::ranges::count(early.catalog, Kind::poi, &squad::Objective::kind), 0);
  EXPECT_GT(glm::distance(early.catalog.front().position, early.catalog.back().position), 10);
  for (const squad::SquadStatus& squad : early.squads) {
    for (const squad::MemberStatus& member : squad.members) {
      EXPECT_LE(glm::distance(member.destination.value(), squad.objective->position), early.splinter);
    }
  }
  EXPECT_NE(early.squads[0].objective->id, early.squads[1].objective->id);
  const auto left = [](const squad::MemberStatus& member) {
    return glm::distance(member.position, *member.destination);
  };
  EXPECT_LT(left(later.squads[0].members[0]), left(early.squads[0].members[0]) - 3);

  std::size_t looter = 0;
  const auto corpse_is_chosen = [&] {
    looter = status(fight, 0).corpse ? 0 : 1;
    return status(fight, looter).corpse && status(fight, looter).reachable;
  };
  ASSERT_TRUE(fight.run_until(corpse_is_chosen, 60));
  const int items = status(fight, looter).members[0].items;
  EXPECT_TRUE(fight.run_until([&] { return status(fight, looter).members[0].items == items + 2; }, 20));
}

}  // namespace
}  // namespace packraid::testing
