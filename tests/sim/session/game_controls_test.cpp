// What a game's own rules can do to a session and what they cannot, with rules written in C++.

#include <gmock/gmock.h>

#include <functional>

#include "sim/core/fail.hpp"
#include "sim/session/game_rules.hpp"
#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using session::GameControls;
using ::testing::HasSubstr;
namespace event = session::event;

constexpr EntityId first_player{1};

/// What a test has its rules do.
struct Handlers {
  std::function<Status(GameControls&, const session::GameEvent&)> any = [](auto&, auto&) { return Status(); };
  std::function<void(GameControls&)> each_tick = [](auto&) {};
  std::function<int(GameControls&, const session::Hit&)> damage = [](auto&, auto& hit) { return hit.amount; };
};

class HandledRules : public session::GameRules, public session::GameRulesFactory {
 public:
  explicit HandledRules(const Handlers& handlers) : handlers_(handlers) {}

  Result<std::unique_ptr<GameRules>> start(const session::Rules& /*rules*/, const session::RunPlan& /*plan*/,
                                           std::uint64_t /*seed*/) const override {
    return std::unique_ptr<GameRules>(std::make_unique<HandledRules>(handlers_));
  }
  void begin_tick() override {}
  Status notify(GameControls& game, const session::GameEvent& told) override {
    if (std::holds_alternative<event::Ticked>(told)) handlers_.each_tick(game);
    return handlers_.any(game, told);
  }
  Result<bool> allows_shot(GameControls& /*game*/, EntityId /*player*/) override { return true; }
  Result<bool> allows_interaction(GameControls& /*game*/, EntityId /*player*/,
                                  std::optional<EntityId> /*target*/) override {
    return true;
  }
  Result<int> adjust_damage(GameControls& game, const session::Hit& hit) override {
    return handlers_.damage(game, hit);
  }
  void add_to(StateHash& /*hash*/) const override {}
  session::RulesCost cost() const override { return {}; }

 private:
  const Handlers& handlers_;
};

/// A scene's fight under rules that the test changes as it goes.
class RuledFight : public Handlers, public Fight {
 public:
  explicit RuledFight(const Scene& scene) : Fight(with_rules(scene, *this), std::ssize(scene.players)) {}

  /// Plays one tick, in which the rules do this.
  void act(const std::function<void(GameControls&)>& action) {
    const auto usual = std::exchange(each_tick, action);
    tick();
    each_tick = usual;
  }

 private:
  static session::Session with_rules(const Scene& scene, const Handlers& handlers) {
    const Fight plain(scene);
    session::Rules rules = plain.session.rules();
    rules.declared = {.buttons = {{"greet"}},
                      .kinds = {{"stone"}},
                      .fields = {{.name = "gold", .of = {"player", "enemy", "stone"}}},
                      .cues = {{"bang"}}};
    rules.game_rules = std::make_shared<HandledRules>(handlers);
    return {rules, plain.session.plan(), scene.seed};
  }
};

session::PackPlan pack_at(const GameControls& game, std::string_view type, std::size_t count, Vec3 at) {
  const session::MemberPlan member{session::index_of_name(game.rules().enemies, type).value()};
  return {.position = at, .members = std::vector(count, member)};
}

/// A wall along z = -3, with a shut door at x = 0.
Scene walled_off(const std::string& packs) {
  Scene scene{.level = LevelBuilder().floor({-10, -14}, {10, 10}), .packs = packs};
  scene.level.box({-10, 0, -3.2F}, {-1, 3, -2.8F}).box({1, 0, -3.2F}, {10, 3, -2.8F});
  scene.level.source.markers.doors.push_back({{{0, 0, -3}, {2, 3, 0.2F}}, "gate"});
  return scene;
}

TEST(GameControls, AnEnemyHarmsOnlyAPlayerThatItSeesItself) {
  RuledFight fight(walled_off("{orders = 'guard', members = [{type = 'crawler', at = [0, 0, -9]}]}"));
  fight.run(0.5);
  const EntityId enemy = fight.enemy(0).id;
  const auto stone = [&](const GameControls& game, EntityId target = first_player) {
    const Vec3 from = game.view(enemy)->eye;
    return session::Launch{.from = from,
                           .velocity = (Vec3{0, 1, 0} - from) * 6.0F,
                           .duration = Ticks{30},
                           .source = enemy,
                           .target = target};
  };
  fight.act([&](GameControls& game) {
    EXPECT_EQ(game.damage(first_player, 10, enemy, "").error().reason, "NO_CONTACT");
    EXPECT_EQ(game.launch(stone(game)).error().reason, "NO_CONTACT");
    must(game.set_door_open(fight.session.doors()[0].id, true));
  });
  EXPECT_EQ(fight.player(0).shield, 50);

  ASSERT_TRUE(fight.run_until([&] { return fight.enemy(0).contacts != 0; }, 1));
  fight.any = [](GameControls& game, const session::GameEvent& told) {
    if (const auto* landed = std::get_if<event::Landed>(&told))
      must(game.damage(landed->struck, 7, landed->projectile, ""));
    return Status();
  };
  fight.act([&](GameControls& game) {
    must(game.damage(first_player, 10, enemy, ""));
    EXPECT_EQ(game.launch(stone(game, {2})).error().reason, "NO_SUCH_ENTITY");
    session::Launch from_afar = stone(game);
    from_afar.from = {0, 1, -1};
    EXPECT_EQ(game.launch(from_afar).error().reason, "BAD_ARGUMENT");
    const EntityId flying = must(game.launch(stone(game)));
    EXPECT_EQ(game.damage(first_player, 10, flying, "").error().reason, "NO_CONTACT");
    EXPECT_FALSE(game.place(flying, {0, 1, 0}));
    must(game.remove(enemy));  // What it has launched flies on.
  });
  fight.run(0.3);
  EXPECT_EQ(fight.player(0).shield, 33);
}

TEST(GameControls, RulesThatAskForEveryPathLeaveTheEnemiesTheirs) {
  RuledFight fight(Scene{.packs = "{members = [{type = 'crawler', count = 12}], at = [0, 0, -25]}"});
  int most_found = 0;
  fight.each_tick = [&](GameControls& game) {
    int found = 0;
    for (int i = 0; i < 20; ++i) found += game.find_path({0, 0, 0}, {9, 0, 9}, {}).ok() ? 1 : 0;
    most_found = std::max(most_found, found);
  };
  fight.run(4);  // Which checks the budget in every tick.
  EXPECT_EQ(most_found, 4);
  for (int i = 0; i < 12; ++i) EXPECT_GT(fight.walked(i), 8) << i;
}

TEST(GameControls, AnOrderMovesTheEnemyAndShowsInWhyWhileItLasts) {
  RuledFight fight(Scene{.packs = "{members = [{type = 'crawler', at = [0, 0, -9]}]}"});
  fight.act([&](GameControls& game) {
    must(game.order({fight.enemy(0).id, pack::Script{Vec3{15, 0, -9}, Ticks{120}}},
                    {"scripts/a.lua:7", "it is shy"}));
    must(game.order({fight.enemy(0).id, pack::SetEnabled{true}}, {"scripts/a.lua:8"}));
  });
  fight.run(3.5);
  EXPECT_NEAR(fight.enemy(0).position.x, 15, 0.5);
  EXPECT_THAT(fight.why(0).why, HasSubstr("scripts/a.lua:7 ordered it to [15.0, 0.0, -9.0]: it is shy."));
  EXPECT_EQ(fight.why(0).layer, pack::Layer::self);
  fight.run(2);
  EXPECT_LT(fight.distance(0, 0), 12);
  EXPECT_THAT(fight.why(0).why, Not(HasSubstr("a.lua")));
}

TEST(GameControls, APackTakesUpItsPostAndThenHunts) {
  RuledFight fight(Scene{.packs = "{orders = 'guard', members = [{type = 'blind', at = [-20, 0, -20]}]}",
                         .tuning = "enemies.blind = {base = 'crawler', sight_range = 0}"});
  const auto order = [&](pack::Orders orders, std::optional<Vec3> post) {
    fight.act([&](GameControls& game) {
      must(game.order_pack(game.packs()[0], orders, post, {"scripts/a.lua:1"}));
    });
  };
  order(pack::Orders::patrol, {});
  EXPECT_EQ(fight.session.squads().squads.size(), 1);
  order(pack::Orders::guard, Vec3{-20, 0, -5});
  fight.run(6);
  EXPECT_LT(glm::distance(fight.enemy(0).position, Vec3{-20, 0, -5}), 1);
  EXPECT_THAT(fight.why(0).why, HasSubstr("ordered its pack to guard"));
  order(pack::Orders::hunt, {});
  fight.run(5);
  EXPECT_LT(fight.distance(0, 0), 12);
}

TEST(GameControls, ALockedDoorStopsPlayersAndEnemiesThatOpenDoors) {
  RuledFight fight(walled_off("{members = [{type = 'spitter', at = [0, 0, -9]}]}"));
  const EntityId door = fight.session.doors()[0].id;
  fight.act([&](GameControls& game) { must(game.set_door_locked(door, true)); });
  fight.walk(0, {0, 0, -1.5F});
  fight.run(1);
  fight.press(0, session::button::interact, {0, 1, -3});
  fight.run(6);
  EXPECT_LT(fight.enemy(0).position.z, -3);
  EXPECT_EQ(fight.count(session::CueKind::door_opened), 0);
  fight.act([&](GameControls& game) { must(game.set_door_locked(door, false)); });
  EXPECT_TRUE(fight.run_until_cue(session::CueKind::door_opened, 10));
}

TEST(GameControls, AShotIsStillRewoundAfterASpawnHasClearedAwayTheDead) {
  RuledFight fight(
      Scene{.packs = "{members = [{type = 'dummy', at = [9, 0, 9]}, {type = 'dummy', at = [0, 0, -9]}]}",
            .tuning = "enemies.dummy = {base = 'spitter', sight_range = 0, health = 1000}"});
  const EntityId runner = fight.enemy(1).id;
  fight.act(
      [&](GameControls& game) { must(game.order({runner, pack::Script{Vec3{20, 0, -9}, Ticks{300}}}, {})); });
  fight.run(1);
  const Vec3 seen = fight.enemy(1).position;
  fight.hands(0).viewed_tick = fight.session.now();
  fight.run(0.4);
  fight.act([&](GameControls& game) {
    must(game.damage(fight.enemy(0).id, 1000, {}, ""));
    must(game.spawn_pack(pack_at(game, "dummy", 3, {-20, 0, 20})));
  });
  ASSERT_EQ(fight.enemy(0).id, runner);
  ASSERT_GT(glm::distance(fight.enemy(0).position, seen), 1.5);
  fight.press(0, session::button::fire, seen + Vec3{0, 1, 0});
  EXPECT_EQ(fight.enemy(0).health, 988);
}

TEST(GameControls, AChangeOfMovementStartsAtTheInputThatWasAnnounced) {
  RuledFight fight(Scene{});
  const auto set_speed = [&](double speed) {
    const session::MovementNumber number{"speed", speed};
    fight.act([&](GameControls& game) { must(game.set_movement(first_player, {&number, 1}, Ticks{10})); });
  };
  const auto stride = [&] {
    const float before = fight.player(0).position.x;
    fight.tick();
    return fight.player(0).position.x - before;
  };
  fight.hands(0).move = {1, 0};
  set_speed(3);
  const std::uint32_t from = fight.player(0).own_movement.value().next_from;
  set_speed(5);  // The mission's own, which waits for the first.
  while (fight.player(0).last_input + 1 < from) EXPECT_NEAR(stride(), 5.0 / 30, 0.002);
  for (int step = 0; step < 11; ++step) EXPECT_NEAR(stride(), 3.0 / 30, 0.002);
  EXPECT_NEAR(stride(), 5.0 / 30, 0.002);
  EXPECT_FALSE(fight.player(0).own_movement);
}

TEST(GameControls, FieldsGoWithAPlayerAndNotWithItsSeat) {
  RuledFight fight(Scene{.players = {{0, 0, 0}, {2, 0, 0}}});
  std::vector<std::string> told;
  fight.act([&](GameControls& game) { must(game.set_field(first_player, 0, 9)); });
  fight.any = [&](GameControls& game, const session::GameEvent& any) {
    if (const auto* left = std::get_if<event::Left>(&any))
      told.push_back(fmt::format("left {}", game.field(left->player, 0)));
    if (const auto* joined = std::get_if<event::Joined>(&any))
      told.push_back(fmt::format("joined {} {}", game.field(joined->player, 0), joined->returning));
    return Status();
  };
  fight.session.leave(seat_at(0));
  must(fight.session.join(seat_at(0), {7}));
  fight.tick();
  must(fight.session.join(seat_at(2), participant_at(0)));
  fight.tick();
  EXPECT_THAT(told, ::testing::ElementsAre("left 9", "joined 0 false", "joined 9 true"));
  EXPECT_THAT(fight.session.fields(), ::testing::ElementsAre(session::FieldValue{{3}, 0, 9}));
}

TEST(GameControls, ATickHasRoomForOnlySoManyCues) {
  RuledFight fight(Scene{});
  int stuns = 0;
  fight.act([&](GameControls& game) {
    while (stuns < 9000 && game.stun(first_player, {})) ++stuns;
  });
  EXPECT_EQ(fight.session.cues().size(), 2048);
}

TEST(GameControls, ACoreCanBeTakenAwayAndSetAgainInOneTick) {
  RuledFight fight(Scene{});
  fight.act([&](GameControls& game) {
    must(game.set_stage_goal(session::Goal::core, Vec3{9, 0, 9}));
    must(game.set_stage_goal(session::Goal::none, {}));
    must(game.set_stage_goal(session::Goal::core, Vec3{1, 0, 0}));
    EXPECT_NEAR(game.view({})->position.x, 1, 0.1);
  });
  fight.press(0, session::button::interact, {1, 0, 0});
  EXPECT_EQ(fight.session.phase(), session::Phase::victory);
}

TEST(GameControls, AnUndeclaredButtonIsRefusedByItsValue) {
  RuledFight fight(Scene{});
  EXPECT_TRUE(fight.session.submit(seat_at(0), {.sequence = 1, .game_buttons = 1}));
  const Status refused = fight.session.submit(seat_at(0), {.sequence = 2, .game_buttons = 5});
  EXPECT_EQ(refused.error().reason, "UNDECLARED_BUTTON");
  EXPECT_THAT(refused.error().message, HasSubstr("button 4"));
}

TEST(GameControls, TheFirstErrorStopsTheRulesAndIsTheSessionsFault) {
  RuledFight fight(Scene{});
  fight.run(1);
  int calls = 0;
  fight.any = [&](auto&, auto&) -> Status { return fail("SCRIPT_ERROR", "call {}", ++calls); };
  for (int i = 0; i < 3; ++i) fight.session.tick();
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(fight.session.check_invariants().error().message, "tick 31: call 1");
}

/// One call of any kind, on any entity there is or was. It may fail.
void meddle(GameControls& game, Random& random) {
  std::vector<EntityId> near;
  game.list_near({}, 100, near);
  const auto any_entity = [&] {
    return random.chance(0.8) && !near.empty() ? near[random.below(near.size())]
                                               : EntityId{static_cast<std::uint32_t>(random.below(60))};
  };
  const EntityId one = any_entity();
  const EntityId other = any_entity();
  const Vec3 at{random.between(-9, 9), 0, random.between(-13, 9)};
  const int amount = static_cast<int>(random.below(90));
  const session::PackId some_pack{static_cast<std::uint32_t>(random.below(12))};
  const session::MovementNumber speed{"speed", amount / 10.0};
  const std::vector<std::function<bool()>> calls{
      [&] { return game.damage(one, amount, other, "").ok(); },
      [&] { return game.heal(one, amount).ok(); },
      [&] { return game.revive(one, amount, other).ok(); },
      [&] { return game.stun(one, Ticks(amount / 9)).ok(); },
      [&] { return amount < 20 && game.remove(one).ok(); },
      [&] { return game.place(one, at).ok(); },
      [&] { return game.set_field(one, 0, amount).ok(); },
      [&] { return game.set_movement(one, {&speed, 1}, Ticks(amount % 3)).ok(); },
      [&] {
        return near.size() < 24 &&
               game.spawn_pack(pack_at(game, amount < 45 ? "crawler" : "lobber", 2, at)).ok();
      },
      [&] { return game.order({one, pack::Script{at, Ticks(amount)}}, {}).ok(); },
      [&] { return game.order({one, pack::SetType{random.below(4)}}, {}).ok(); },
      [&] { return game.order({one, pack::SetEnabled{amount > 20}}, {}).ok(); },
      [&] {
        return game
            .order_pack(some_pack, pack::Orders(amount % 3), amount < 45 ? std::optional(at) : std::nullopt,
                        {})
            .ok();
      },
      [&] { return game.alert(some_pack, one, at, {}).ok(); },
      [&] { return game.noise(at, 20, one).ok(); },
      [&] { return game.launch({0, {at.x, 1, at.z}, -at, 9, Ticks(amount), one, other}).ok(); },
      [&] { return game.find_path({}, at, {}).ok(); },
      [&] { return game.set_door_open({18}, amount < 45).ok(); },
      [&] { return game.set_door_locked({18}, amount < 45).ok(); },
      [&] { return game.set_area({"here", {at - 4.0F, at + 4.0F}}).ok(); },
  };
  calls[random.below(calls.size())]();
}

/// The hash at the end. Every tick's invariants hold, which include contact and the path budget.
std::uint64_t play_meddled_with(std::uint64_t seed) {
  Scene scene = walled_off("{members = [{type = 'spitter', count = 3}], at = [0, 0, -9], respawn = 1}");
  scene.players = {{0, 0, 0}, {3, 0, 3}};
  scene.seed = seed;
  RuledFight fight(scene);
  Random random(seed);
  int hits = 0;
  fight.any = [&](GameControls& game, const session::GameEvent& told) {
    if (!std::holds_alternative<event::Gone>(told) && random.chance(0.5)) meddle(game, random);
    if (const auto* downed = std::get_if<event::PlayerDowned>(&told))
      std::ignore = game.revive(downed->player, 30, {});
    return Status();
  };
  fight.damage = [&](GameControls& game, const session::Hit& hit) {
    ++hits;
    meddle(game, random);
    return hit.amount;
  };
  for (int tick = 0; tick < 600; ++tick) {
    if (tick % 97 == 96) fight.session.leave(seat_at(1));
    must(fight.session.player(seat_at(1)) != nullptr ? Status()
                                                     : fight.session.join(seat_at(1), {2U + tick % 2}));
    for (const session::Player& player : fight.session.players()) {
      const std::span<const pack::Enemy> enemies = fight.session.enemies();
      must(fight.session.submit(player.seat,
                                {.sequence = player.last_input + 1,
                                 .aim = enemies.empty() ? Vec3{} : enemies.back().position - player.position,
                                 .buttons = static_cast<std::uint8_t>(random.below(4)),
                                 .weapon = static_cast<std::uint8_t>(random.below(3))}));
    }
    fight.session.tick();
    must(fight.session.check_invariants());
    for (const session::FieldValue& field : fight.session.fields())
      EXPECT_TRUE(seat_of(field.entity) || fight.session.explain(field.entity) ||
                  std::ranges::count(fight.session.game_entities(), field.entity, &session::GameEntity::id) ==
                      1);
  }
  EXPECT_GT(hits, 10);
  return fight.session.hash();
}

TEST(GameControls, NoCallsInAnyHookBreakAnInvariantOrTheSameResult) {
  EXPECT_EQ(play_meddled_with(1), play_meddled_with(1));
  for (std::uint64_t seed = 2; seed < 5; ++seed) play_meddled_with(seed);
}

}  // namespace
}  // namespace packraid::testing
