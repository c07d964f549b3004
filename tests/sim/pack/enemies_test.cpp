#include "sim/pack/enemies.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <limits>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

// The pack library as a game with no session uses it. Only the level and the enemy types are borrowed.
namespace packraid::testing {
namespace {

using pack::EventKind;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::size_t biter = 0;
constexpr std::size_t gunner = 1;
constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

pack::Config two_types() {
  const auto& shipped = shipped_content().rules.enemies;
  pack::Config config{.types = {*std::ranges::find(shipped, "crawler", &pack::EnemyType::name),
                                *std::ranges::find(shipped, "spitter", &pack::EnemyType::name)}};
  config.types[gunner].items = 2;
  return config;
}

/// An open field with a wall at x = 10, and a container.
std::shared_ptr<const world::Level> yard_level() {
  static const auto level = [] {
    LevelBuilder builder = open_field().box({10, 0, -8}, {11, 4, 8});
    builder.source.markers.containers = {{{-20, 0, -20}, "", 1, {"scrap"}}};
    return builder.bake(pack::sizes_to_bake(two_types().types));
  }();
  return level;
}

pack::Target target_at(int seat, Vec3 feet) {
  return {seat_at(seat), {feet, 0.4F, 1.8F}, pack::raised(feet, 1.6F)};
}

/// A row of members who face toward negative z.
pack::PackSpawn row_of(int count, std::size_t type, Vec3 at, pack::Orders orders = pack::Orders::guard) {
  pack::PackSpawn request{.orders = orders};
  for (int i = 0; i < count; ++i) request.members.push_back({type, at + Vec3{i % 8, 0, i / 8 % 8}, {0, -1}});
  return request;
}

struct Yard {
  world::Terrain terrain{yard_level()};
  EntityIds ids;
  Random random{1};
  pack::Enemies enemies = must(pack::Enemies::create(two_types(), terrain, ids, random));
  std::vector<pack::Event> events;

  EntityId spawn_one(std::size_t type, Vec3 at) {
    return must(enemies.spawn(row_of(1, type, at))).members[0];
  }
  void stand_at(Vec3 feet) { must(enemies.set_targets(std::array{target_at(0, feet)})); }
  void run(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      enemies.step();
      enemies.respawn_due();
      must(enemies.check_invariants());
      events.insert(events.end(), enemies.events().begin(), enemies.events().end());
    }
  }
  std::ptrdiff_t count(EventKind kind) const { return std::ranges::count(events, kind, &pack::Event::kind); }
  pack::Enemy enemy(EntityId id) const { return enemies.explain(id).value().enemy; }
};

TEST(Enemies, APackThatSeesATargetClosesAndHitsIt) {
  Yard yard;
  const auto spawned = must(yard.enemies.spawn(row_of(3, biter, {0, 0, 15})));
  yard.stand_at({0, 0, 0});
  yard.run(240);
  EXPECT_EQ(yard.enemies.now(), Ticks{240});
  for (const EntityId id : spawned.members) {
    EXPECT_TRUE(std::ranges::any_of(yard.events, [&](const pack::Event& event) {
      return event.kind == EventKind::hit && event.source == id && event.player == Seat{0} &&
             event.amount == 20;
    }));
  }
  for (const pack::Enemy& enemy : yard.enemies.living())
    EXPECT_EQ(yard.enemies.bodies()[enemy.index].shape.feet, enemy.position);
}

TEST(Enemies, ATargetThatIsLeftOutIsForgottenAtOnceAndTheAttackOnItCancelled) {
  Yard yard;
  const EntityId id = yard.spawn_one(gunner, {0, 0, 10});
  yard.stand_at({0, 0, 0});
  yard.run(2);
  ASSERT_EQ(yard.enemy(id).action, pack::Action::windup);
  EXPECT_TRUE(yard.enemies.is_aware_of(0, Seat{0}));
  EXPECT_EQ(yard.enemies.hit_under_way(Seat{0}).value().amount, 3 * 6);
  must(yard.enemies.set_targets({}));
  EXPECT_EQ(yard.enemy(id).target, std::nullopt);
  yard.run(60);
  EXPECT_EQ(yard.count(EventKind::cancel), 1);
  EXPECT_EQ(yard.count(EventKind::launch), 0);
}

TEST(Enemies, AnAttackCancelledBetweenStepsIsReportedOnceByTheNext) {
  Yard yard;
  yard.spawn_one(gunner, {0, 0, 10});
  yard.stand_at({0, 0, 0});
  yard.run(2);
  yard.enemies.cancel_attacks_on(Seat{0});
  EXPECT_THAT(yard.enemies.events(), IsEmpty());
  yard.run(3);
  EXPECT_EQ(yard.count(EventKind::cancel), 1);
}

TEST(Enemies, AChangeOfTypeCancelsTheAttackEvenIfTicksPassFrozen) {
  Yard yard;
  const EntityId id = yard.spawn_one(gunner, {0, 0, 10});
  yard.stand_at({0, 0, 0});
  yard.run(2);
  ASSERT_EQ(yard.enemy(id).action, pack::Action::windup);
  must(yard.enemies.order({id, pack::SetType{biter}}));
  for (int i = 0; i < 3; ++i) yard.enemies.begin_tick();
  yard.run(30);
  EXPECT_EQ(yard.count(EventKind::cancel), 1);
  EXPECT_EQ(yard.count(EventKind::launch), 0);
}

TEST(Enemies, EmptyWavesDoNotUseUpThePacks) {
  Yard yard;
  for (std::size_t wave = 0; wave < 2 * pack::max_packs; ++wave) {
    must(yard.enemies.spawn({}));
    must(yard.enemies.remove(yard.spawn_one(biter, {0, 0, 10})));
    must(yard.enemies.check_invariants());
  }
  EXPECT_LE(yard.enemies.pack_count(), 3U);
}

TEST(Enemies, AClockThatCouldOverflowIsRefused) {
  Yard yard;
  EXPECT_EQ(reason_of(pack::Enemies::create(two_types(), yard.terrain, yard.ids, yard.random, Ticks::max())),
            "BAD_ARGUMENT");
}

TEST(Enemies, NoiseAndDamageDrawAGuardRoundAWallButATrapDoesNot) {
  for (const std::string cause : {"sound", "damage", "none"}) {
    Yard yard;
    const EntityId id = yard.spawn_one(biter, {15, 0, 0});
    yard.stand_at({5, 0, 0});
    must(yard.enemies.noise(Seat{0}, {5, 0, 0}, cause == "sound" ? 30 : 3));
    if (cause != "sound")
      must(
          yard.enemies.damage(id, {1, cause == "damage" ? std::optional(Seat{0}) : std::nullopt, {5, 0, 0}}));
    yard.run(1);
    EXPECT_EQ(name_of(yard.enemies.explain(id)->knowledge), cause);
    yard.run(240);
    EXPECT_EQ(yard.count(EventKind::hit) > 0, cause != "none") << cause;
  }
}

TEST(Enemies, AStunHoldsForItsStepsWhetherOrNotTheTickWasBegun) {
  for (const bool begun : {false, true}) {
    Yard yard;
    const EntityId id = yard.spawn_one(biter, {0, 0, 15});
    yard.stand_at({0, 0, 0});
    yard.run(5);
    const Vec3 before = yard.enemy(id).position;
    if (begun) yard.enemies.begin_tick();
    must(yard.enemies.stun(id, Ticks{10}));
    yard.run(10);
    EXPECT_EQ(yard.enemy(id).position, before);
    yard.run(1);
    EXPECT_NE(yard.enemy(id).position, before);
    EXPECT_EQ(yard.enemies.now(), Ticks{16});
  }
}

TEST(Enemies, TheKilledLeaveACorpseAndComeBackButTheRemovedDoNeither) {
  Yard yard;
  pack::PackSpawn request = row_of(3, gunner, {0, 0, 15});
  request.respawn = Ticks{10};
  const std::vector<EntityId> ids = must(yard.enemies.spawn(request)).members;
  const pack::Wound wound = must(yard.enemies.damage(ids[0], {1000}));
  EXPECT_TRUE(wound.killed);
  EXPECT_EQ(wound.health_lost, 48);
  must(yard.enemies.remove(ids[1]));
  ASSERT_EQ(yard.enemies.stashes().size(), 2);
  EXPECT_EQ(must(yard.enemies.take_items(yard.enemies.stashes().back().id)), 2);
  EXPECT_EQ(yard.enemies.stashes().size(), 1);

  must(yard.enemies.damage(ids[2], {1000}));
  must(yard.enemies.remove(ids[2]));
  yard.spawn_one(biter, {0, 0, -15});
  yard.run(9);
  EXPECT_EQ(yard.enemies.living().size(), 1);
  yard.run(1);
  ASSERT_EQ(yard.enemies.living().size(), 2);
  EXPECT_EQ(yard.enemies.living().back().type, gunner);
  EXPECT_GT(yard.enemies.living().back().id, ids[2]);
  EXPECT_EQ(reason_of(yard.enemies.remove(ids[1])), "NO_SUCH_ENEMY");
}

TEST(Enemies, WavesGoOnPastTheLimitsWhileASurvivorKeepsItsPatrol) {
  Yard yard;
  const auto patrol = must(yard.enemies.spawn(row_of(3, biter, {20, 0, 20}, pack::Orders::patrol)));
  must(yard.enemies.remove(patrol.members[0]));
  must(yard.enemies.remove(patrol.members[1]));
  for (std::size_t wave = 0; wave < 2 * pack::max_packs; ++wave) {
    const auto spawned = must(yard.enemies.spawn(row_of(5, biter, {-20, 0, 20}, pack::Orders::hunt)));
    ASSERT_EQ(spawned.pack, 1);
    ASSERT_EQ(yard.enemies.bodies().size(), 6);
    yard.run(2);
    for (const EntityId id : spawned.members) must(yard.enemies.remove(id));
  }
  EXPECT_EQ(yard.enemies.squads().squads.at(0).leader, patrol.members[2]);
  EXPECT_EQ(yard.enemies.explain(patrol.members[2])->items, 2) << "its own, and the container's";
}

TEST(Enemies, RefuseMoreMembersOrPacksThanTheLimits) {
  Yard crowded;
  must(crowded.enemies.spawn(row_of(pack::max_members, biter, {0, 0, 15})));
  EXPECT_EQ(reason_of(crowded.enemies.spawn(row_of(1, biter, {}))), "TOO_MANY_ENEMIES");

  Yard divided;
  EntityId last;
  for (std::size_t i = 0; i < pack::max_packs; ++i) last = divided.spawn_one(biter, {});
  EXPECT_EQ(reason_of(divided.enemies.spawn(row_of(1, biter, {}))), "TOO_MANY_ENEMIES");
  must(divided.enemies.remove(last));
  EXPECT_EQ(must(divided.enemies.spawn(row_of(1, biter, {}))).pack, pack::max_packs - 1);
}

TEST(Enemies, FollowOrders) {
  Yard yard;
  const EntityId id = yard.spawn_one(biter, {0, 0, 10});
  yard.stand_at({0, 0, 0});
  must(yard.enemies.order({id, pack::Script{Vec3{-5, 0, 10}, Ticks{60}}}));
  yard.run(60);
  EXPECT_LT(glm::distance(yard.enemy(id).position, Vec3{-5, 0, 10}), 0.3);
  must(yard.enemies.order({id, pack::SetEnabled{false}}));
  must(yard.enemies.order({id, pack::SetType{gunner}}));
  yard.run(60);
  EXPECT_EQ(yard.count(EventKind::windup), 0);
  EXPECT_EQ(yard.enemies.bodies()[0].type, gunner);
  must(yard.enemies.order({id, pack::SetEnabled{true}}));
  must(yard.enemies.noise(Seat{0}, {}, 30));
  yard.run(90);
  EXPECT_GT(yard.count(EventKind::impact), 0);
}

TEST(Enemies, BadArgumentsAreRefusedAndChangeNothing) {
  Yard yard;
  pack::Enemies& enemies = yard.enemies;
  const EntityId id = yard.spawn_one(biter, {0, 0, 10});
  must(enemies.remove(yard.spawn_one(biter, {0, 0, 12})));
  yard.stand_at({0, 0, 0});
  yard.run(5);
  const std::uint64_t before = enemies.hash();
  const EntityId last_id = yard.ids.last();
  const auto spawn = [&](pack::MemberSpawn member) {
    return reason_of(enemies.spawn({.members = {{}, member}}));
  };
  const auto targets = [&](std::vector<pack::Target> all) { return reason_of(enemies.set_targets(all)); };

  EXPECT_EQ(spawn({.type = 2}), "BAD_ENEMY_TYPE");
  EXPECT_EQ(spawn({.position = {99, 0, 0}}), "NO_FLOOR");
  EXPECT_EQ(spawn({.position = {no_number, 0, 0}}), "BAD_ARGUMENT");
  EXPECT_EQ(spawn({.facing = {0, 0}}), "BAD_ARGUMENT");
  EXPECT_EQ(spawn({.scripted = Ticks::max()}), "BAD_ARGUMENT");
  EXPECT_EQ(reason_of(enemies.spawn({.respawn = Ticks{-1}})), "BAD_ARGUMENT");
  EXPECT_EQ(targets({target_at(max_seats, {})}), "BAD_SEAT");
  EXPECT_EQ(targets({target_at(1, {}), target_at(1, {})}), "BAD_SEAT");
  EXPECT_EQ(targets({target_at(2, {}), target_at(1, {})}), "BAD_SEAT");
  EXPECT_EQ(targets({target_at(0, {1e30F, 0, 0})}), "BAD_ARGUMENT");
  EXPECT_EQ(reason_of(enemies.damage({999}, {1})), "NO_SUCH_ENEMY");
  EXPECT_EQ(reason_of(enemies.damage(id, {-1})), "BAD_ARGUMENT");
  EXPECT_EQ(reason_of(enemies.damage(id, {1, Seat{200}})), "BAD_SEAT");
  EXPECT_EQ(reason_of(enemies.noise(Seat{1}, {}, 5)), "BAD_SEAT");
  EXPECT_EQ(reason_of(enemies.noise(Seat{0}, {}, no_number)), "BAD_ARGUMENT");
  EXPECT_EQ(reason_of(enemies.stun(id, Ticks::max())), "BAD_ARGUMENT");
  EXPECT_EQ(reason_of(enemies.order({id, pack::Script{Vec3{1e9F}}})), "BAD_SCRIPT");
  EXPECT_EQ(reason_of(enemies.order({id, pack::SetType{2}})), "BAD_ENEMY_TYPE");
  EXPECT_EQ(reason_of(enemies.take_items(id)), "BAD_ARGUMENT");
  EXPECT_EQ(reason_of(enemies.alert(9, Seat{0}, {})), "BAD_ARGUMENT");
  EXPECT_FALSE(enemies.is_aware_of(9, Seat{0}) || enemies.is_aware_of(0, Seat{200}) ||
               enemies.could_see(9, {}));
  EXPECT_EQ(enemies.hit_under_way(Seat{200}), std::nullopt);
  EXPECT_EQ(enemies.find_way_to_attack(id, Seat{200}, yard.terrain), nullptr);
  EXPECT_THAT(enemies.bodies_of(9), IsEmpty());
  EXPECT_EQ(enemies.hash(), before);
  EXPECT_EQ(yard.ids.last(), last_id);
}

TEST(Enemies, ABadConfigIsRefusedByName) {
  const std::vector<std::pair<std::string, void (*)(pack::Config&)>> faults{
      {"health is 0", [](pack::Config& config) { config.types[biter].health = 0; }},
      {"speed is nan", [](pack::Config& config) { config.types[biter].speed = no_number; }},
      {"attack.shots is 0", [](pack::Config& config) { config.types[gunner].attack.shots = 0; }},
      {"attack.kind",
       [](pack::Config& config) { config.types[biter].attack.kind = pack::AttackKind::lunge; }},
      {"was not baked for", [](pack::Config& config) { config.types[biter].radius = 3; }},
      {"queries_per_call is 0", [](pack::Config& config) { config.tactics = {}; }},
      {"leash is -1", [](pack::Config& config) { config.squads.leash = -1; }}};
  Yard yard;
  for (const auto& [message, spoil] : faults) {
    pack::Config config = two_types();
    spoil(config);
    EXPECT_THAT(message_of(pack::Enemies::create(config, yard.terrain, yard.ids, yard.random)),
                HasSubstr(message));
  }
}

TEST(Enemies, TheDefaultsAreWhatTheShippedGamePlaysWith) {
  // Tactics are four-byte numbers with no padding between, and then two flags.
  const pack::Tactics tactics = pack::default_tactics();
  using Words = std::array<std::uint32_t, offsetof(pack::Tactics, answers_perches) / sizeof(std::uint32_t)>;
  const auto numbers = [](const pack::Tactics& of) {
    Words words{};
    std::memcpy(words.data(), &of, sizeof(words));
    return words;
  };
  EXPECT_EQ(numbers(tactics), numbers(shipped_content().rules.tactics));
  EXPECT_EQ(tactics.breaks_stalls, shipped_content().rules.tactics.breaks_stalls);
  EXPECT_FALSE(tactics.answers_perches);  // It goes with players who jump, which a game must say it has.
  const auto fields = [](const squad::Settings& settings) {
    const auto& [objectives, loot, poi, hold, hunt, sharing, leash, splinter, reach, hold_time, timeout,
                 greed, alone] = settings;
    return std::tuple(objectives, loot, poi, hold, hunt, sharing, leash, splinter, reach, hold_time, timeout,
                      greed, alone);
  };
  EXPECT_TRUE(fields(pack::default_squad_settings()) == fields(shipped_content().rules.squads));
}

/// One call, which may be refused.
void call_at_random(Yard& yard, Random& dice) {
  pack::Enemies& enemies = yard.enemies;
  const Vec3 place{dice.between(-20, 20), 0, dice.between(-20, 20)};
  const Seat seat = seat_at(static_cast<int>(dice.below(3)));
  const auto bodies = enemies.bodies();
  const EntityId id = bodies.empty() ? EntityId{} : bodies[dice.below(bodies.size())].id;
  const Ticks time{dice.below(40)};
  pack::PackSpawn wave = row_of(3, dice.below(2), place, static_cast<pack::Orders>(dice.below(3)));
  if (dice.chance(0.2)) wave.respawn = time;
  std::vector<pack::Target> targets;
  for (int i = 0; i < 3; ++i) {
    if (dice.chance(0.7)) targets.push_back(target_at(i, place + Vec3{i, 0, 0}));
  }
  const std::vector<std::function<void()>> calls{
      [&] { (void)enemies.spawn(wave); },
      [&] { (void)enemies.remove(id); },
      [&] { (void)enemies.remove(id); },
      [&] { (void)enemies.damage(id, {50, seat, place}); },
      [&] { (void)enemies.noise(seat, place, 20); },
      [&] { (void)enemies.stun(id, time); },
      [&] { (void)enemies.order({id, pack::Script{place, time}}); },
      [&] { (void)enemies.order({id, pack::SetEnabled{dice.chance(0.7)}}); },
      [&] { (void)enemies.order({id, pack::SetType{dice.below(2)}}); },
      [&] { (void)enemies.order({id, pack::SetAreas{static_cast<world::AreaMask>(dice.below(4))}}); },
      [&] { must(enemies.set_targets(targets)); },
      [&] { enemies.cancel_attacks_on(seat); },
      [&] { enemies.find_way_to_attack(id, seat, yard.terrain); },
      [&] { enemies.begin_tick(); }};
  calls[dice.below(calls.size())]();
}

TEST(Enemies, AnyCallsInAnyOrderKeepTheInvariantsAndGiveTheSameHashTwice) {
  std::ptrdiff_t hits = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    std::array<std::vector<std::uint64_t>, 2> hashes;
    for (std::vector<std::uint64_t>& trail : hashes) {
      Yard yard;
      Random dice(seed);
      for (int turn = 0; turn < 600; ++turn) {
        call_at_random(yard, dice);
        ASSERT_EQ(message_of(yard.enemies.check_invariants()), "ok") << "seed " << seed;
        yard.run(static_cast<int>(dice.below(5)));
        if (turn % 20 == 0) trail.push_back(yard.enemies.hash());
      }
      hits += yard.count(EventKind::hit);
    }
    EXPECT_EQ(hashes[0], hashes[1]);
    EXPECT_EQ(std::ranges::adjacent_find(hashes[0]), hashes[0].end());
  }
  EXPECT_GT(hits, 100);
}

}  // namespace
}  // namespace packraid::testing
