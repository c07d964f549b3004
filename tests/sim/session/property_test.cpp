#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

// Random players on random levels. `Fight` checks contact, the budget, the navmesh and walls at every tick.
namespace packraid::testing {
namespace {

using session::CueKind;

Vec3 anywhere(Random& random, float y = 0) { return {random.between(-20, 20), y, random.between(-20, 20)}; }

/// Walls, low cover and pillars, and a platform with a ramp. The corners stay clear for spawns.
LevelBuilder random_level(Random& random) {
  LevelBuilder level;
  level.floor({-26, -26}, {26, 26}).source.cell_size_m = 0.25F;
  const Vec3 deck = anywhere(random) / 3.0F;
  level.box(deck + Vec3{0, 2.6F, -4}, deck + Vec3{8, 3, 4})
      .ramp(deck - Vec3{8, 0, 0}, deck + Vec3{0, 3, 0}, 3);
  for (int i = 0; i < 14; ++i) {
    const Vec3 centre = anywhere(random) * 0.8F;
    Vec3 half{random.between(0.1, 0.8), 0, random.between(0.5, 5)};
    if (random.chance(0.5)) std::swap(half.x, half.z);
    level.box(centre - half, centre + half + Vec3{0, random.chance(0.3) ? 1.1 : 4, 0});
  }
  world::Markers& markers = level.source.markers;
  markers.pack_spawns = {{{23, 0, 23}}, {{-23, 0, 23}}, {{23, 0, -23}}};
  for (int i = 0; i < 3; ++i) {
    markers.waypoints.push_back({anywhere(random)});
    markers.containers.push_back({anywhere(random), "", 1, {"scrap"}});
  }
  markers.hold_posts = {{deck + Vec3{4, 3, 0}}};
  return level;
}

Scene random_scene(std::uint64_t seed) {
  Random random(seed);
  return {.level = random_level(random),
          .players = std::vector<Vec3>(1 + random.below(4), {-23, 0, -23}),
          .packs = R"({pack = "brood", respawn = 4}, {pack = "siege", respawn = 4},
                      {pack = "mixed", orders = "patrol", respawn = 4}, {pack = "crawlers", orders = "patrol"})",
          .tuning = fmt::format(
              "tactics.flank_radius = {}\nenemies.crawler.grace = {}\nenemies.spitter.sight_range = {}",
              std::array{0.0, 0.1, 1.0, 9.0}.at(random.below(4)), random.below(6), 8 + random.below(30)),
          .seed = seed};
}

void act_at_random(Fight& fight, int seat, Random& random) {
  const Seat who{static_cast<std::uint8_t>(seat)};
  if (!fight.player(seat).connected) {
    if (random.chance(0.02)) must(fight.session.join(who));
    return;
  }
  if (random.chance(0.001)) fight.session.disconnect(who);
  if (random.chance(0.01)) fight.walk(seat, random_place(fight, seat, random));
  session::Input& hands = fight.hands(seat);
  hands.buttons = random.chance(0.02) ? random.below(16) : 0;
  hands.weapon = random.below(3);
  hands.viewed_tick = fight.session.now() - Ticks{random.below(30)};
  const std::span<const pack::Enemy> enemies = fight.session.enemies();
  if (!enemies.empty())
    hands.aim = enemies[random.below(enemies.size())].position - fight.player(seat).position - Vec3{0, 1, 0};
}

void play_a_tick(Fight& fight, Random& random) {
  for (int seat = 0; seat < std::ssize(fight.session.players()); ++seat) act_at_random(fight, seat, random);
  fight.tick();
}

/// Whether the member has somewhere to go, and no reason that can be seen from outside for not going.
bool ought_to_move(const Fight& fight, const pack::Explanation& why) {
  const pack::Enemy& enemy = why.enemy;
  if (!why.destination || enemy.action == pack::Action::stunned) return false;
  const float left = glm::distance(enemy.position, *why.destination);
  if (left < (why.halt == pack::Halt::crowded ? 8 : 3.2)) return false;
  const world::Terrain& terrain = fight.session.terrain();
  const world::Agent agent =
      *terrain.level().agent_of(session::agent_size(fight.session.rules().enemies[enemy.type]));
  const auto from = terrain.project(agent, enemy.position, {0.05F, 0.5F});
  const auto to = from ? terrain.project_reachable(agent, *from, *why.destination) : std::nullopt;
  world::Path path;
  return to && terrain.find_path(agent, *from, *to, path) == world::PathOutcome::found;
}

class RandomPlay : public ::testing::TestWithParam<int> {};

TEST_P(RandomPlay, KeepsTheRulesAndNobodyWithAReachableDestinationStandsForThreeSeconds) {
  struct Rest {
    Vec3 position;
    Ticks since;
  };
  Fight fight(random_scene(GetParam()));
  Random random(GetParam());
  std::map<EntityId, Rest> rests;
  while (fight.seconds() < 60) {
    play_a_tick(fight, random);
    const Ticks now = fight.session.now();
    if (now.count() % 10 != 0) continue;
    for (const pack::Enemy& enemy : fight.session.enemies()) {
      Rest& rest = rests.try_emplace(enemy.id, Rest{enemy.position, now}).first->second;
      if (glm::distance(rest.position, enemy.position) > 0.3 ||
          !ought_to_move(fight, fight.why(enemy.index))) {
        rest = {enemy.position, now};
      }
      ASSERT_LT(now - rest.since, Ticks{90}) << "enemy " << enemy.index << " at tick " << now.count()
                                             << " is halted by " << name_of(fight.why(enemy.index).halt);
    }
  }
  EXPECT_GT(fight.count(CueKind::windup), 0);
}

/// PACKRAID_LEVEL_SEEDS asks for a longer run.
int seed_count() {
  const char* asked = std::getenv("PACKRAID_LEVEL_SEEDS");
  return asked == nullptr ? 12 : std::stoi(asked);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomPlay, ::testing::Range(0, seed_count()));

/// Two stages that a careless party soon wins or loses.
const std::string short_run = R"(
  player = {rejoin_delay = 0.3, revive_time = 0.2, interact_reach = 4, shield = 0, health = 80}
  squads.choose_alone = true
  [[stages]]
  level = "a"
  reward = 10
  player_spawns = [[0, 0, 0]]
  core = [0, 0, -7]
  packs = [{pack = "mixed", at = [0, 0, 9], respawn = 1}, {pack = "siege", orders = "patrol", at = [9, 0, 9]}]
  [[stages]]
  level = "a"
  player_spawns = [[5, 0, 5]]
  core = [-3, 0, 5]
  packs = [{pack = "brood", at = [0, 0, -9]}])";

/// Any call that a host might make, by any of a dozen identities. Some are refused.
void call_at_random(session::Session& session, Random& random) {
  const Seat seat = seat_at(static_cast<int>(random.below(4)));
  if (random.chance(0.03)) std::ignore = session.join(seat, {static_cast<std::uint32_t>(random.below(12))});
  if (random.chance(0.004)) session.disconnect(seat);
  if (random.chance(0.004)) session.leave(seat);
  if (random.chance(session.results() ? 0.01 : 0.0001)) session.reset();
  if (random.chance(0.0001)) session.end();
  const Vec3 way{random.between(-1, 1), 0, random.between(-1, 1)};
  std::ignore =
      session.submit(seat, {.sequence = static_cast<std::uint32_t>(session.now().count() + 1),
                            .move = flat(way) + (session.stage() == 0 ? Vec2{0, -0.2} : Vec2{-0.2, 0}),
                            .aim = way,
                            .buttons = static_cast<std::uint8_t>(
                                random.below(8) + (random.chance(0.1) ? 16 * random.below(16) : 0)),
                            .weapon = static_cast<std::uint8_t>(random.below(3))});
}

TEST(Churn, OfPlayersThroughWholeRunsBreaksNoInvariant) {
  const content::SessionContent content = must(content::parse_setup(short_run, "setup", shipped_content()));
  const session::RunPlan plan =
      must(content::plan_run(content, [](const std::string&, std::span<const world::AgentSize> agents) {
        return open_field().bake({agents.begin(), agents.end()});
      }));
  std::set<CueKind> seen;
  for (int seed = 0; seed < seed_count(); ++seed) {
    session::Session session(content.rules, plan, seed);
    Random random(seed);
    for (int tick = 0; tick < 2000; ++tick) {
      for (int call = 0; call < 4; ++call) call_at_random(session, random);
      session.tick();
      ASSERT_EQ(message_of(session.check_invariants()), "ok") << "seed " << seed;
      for (const session::Cue& cue : session.cues()) seen.insert(cue.kind);
    }
  }
  for (const CueKind kind : {CueKind::revive, CueKind::reward, CueKind::victory, CueKind::defeat})
    EXPECT_TRUE(seen.contains(kind)) << name_of(kind);
}

TEST(Twins, AgreeAtEveryTickAlthoughOneIsReadAllTheTime) {
  for (const int seed : {101, 102}) {
    Fight one(random_scene(seed));
    Fight other(random_scene(seed));
    Random random(seed);
    Random same(seed);
    while (one.seconds() < 30) {
      play_a_tick(one, random);
      play_a_tick(other, same);
      for (const pack::Enemy& enemy : other.session.enemies())
        ASSERT_FALSE(other.why(enemy.index).why.empty());
      ASSERT_FALSE(other.session.squads().catalog.empty());
      ASSERT_EQ(one.session.hash(), other.session.hash()) << "tick " << one.session.now().count();
    }
    one.hands(0).move.x = 0.5F;
    must(one.session.join(Seat{0}));
    must(other.session.join(Seat{0}));
    one.walk(0, one.player(0).position);
    one.run(0.2);
    other.run(0.2);
    EXPECT_NE(one.session.hash(), other.session.hash());
  }
}

}  // namespace
}  // namespace packraid::testing
