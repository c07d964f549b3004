#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "tests/sim/pack/arena/arena.hpp"
#include "tests/support/results.hpp"

// On any level, each member that can reach or see a player who stands still and silent hurts that player.
namespace packraid::testing {
namespace {

/// From the spawn, so it takes in the search for the player, every grace on the way, and the wait for a turn.
constexpr double bound_s = 120;
constexpr int fights_on_each_level = 6;
constexpr float plot_m = 10;

/// Builds one feature on a plot, and returns the place in it where a player is hardest to get at.
class Plot {
 public:
  Plot(LevelBuilder& level, Vec3 centre, Random& random)
      : level_(level), centre_(centre), turns_(random.below(4)), random_(random) {}

  Vec3 build() {
    constexpr std::array features{&Plot::ramp,     &Plot::stairs,   &Plot::ledge, &Plot::room,
                                  &Plot::low_roof, &Plot::corridor, &Plot::tower};
    return at((this->*features.at(random_.below(features.size())))());
  }

 private:
  float between(float low, float high) { return static_cast<float>(random_.between(low, high)); }
  Vec3 at(Vec3 point) const {
    for (std::uint64_t i = 0; i < turns_; ++i) point = {-point.z, point.y, point.x};
    return centre_ + point;
  }
  void box(Vec3 a, Vec3 b) { level_.box(glm::min(at(a), at(b)), glm::max(at(a), at(b))); }

  Vec3 ramp() {
    const float height = between(1.5, 4.2);
    level_.ramp(at({0, 0, -3.5F}), at({0, height, 1.5F}), between(1.6, 3.5));
    box({-2, height - 0.3F, 1.5F}, {2, height, 4});
    const float share = std::min(1.0F, between(0.3, 1.3));
    return share < 1 ? Vec3{0, height * share, -3.5F + 5 * share} : Vec3{1, height, 3};
  }
  Vec3 stairs() {
    const float rise = between(0.15, 0.4);
    const float half = between(0.9, 2);
    for (int i = 0; i < 8; ++i) box({-half, 0, -3 + 0.6F * i}, {half, rise * (i + 1), 3.5F});
    const auto step = static_cast<float>(random_.below(8));
    return {0, rise * (step + 1), -2.7F + 0.6F * step};
  }
  Vec3 ledge() {
    const float height = between(0.4, 1.6);
    const float half = between(0.6, 3);
    box({-half, 0, -half}, {half, height, half});
    return {between(0, half), height, between(0, half)};
  }
  Vec3 room() {
    const float half = between(0.8, 1.3);
    box({-3.5F, 0, 3.2F}, {3.5F, 4, 3.5F});
    for (const float side : {-1.0F, 1.0F}) {
      box({3.2F * side, 0, -3.5F}, {3.5F * side, 4, 3.5F});
      box({half * side, 0, -3.5F}, {3.5F * side, 4, -3.2F});
    }
    box({-half, between(2, 2.6), -3.5F}, {half, 4, -3.2F});
    return {between(-2.7, 2.7), 0, between(-2.7, 2.7)};
  }
  Vec3 low_roof() {
    const float height = between(2, 2.5);
    box({-4, height, -4}, {4, height + 0.3F, 4});
    box({-4, 0, 3.7F}, {4, height, 4});
    return {between(-3, 3), 0, between(-3, 3)};
  }
  Vec3 corridor() {
    const float half = between(0.7, 1.2);
    for (const float side : {-1.0F, 1.0F}) box({half * side, 0, -3.5F}, {(half + 0.3F) * side, 3, 3.5F});
    box({-half, 0, 3.2F}, {half, 3, 3.5F});
    if (random_.chance(0.5)) box({-half, 2.2F, -3.5F}, {half, 3, 3.5F});
    return {0, 0, between(-2, 2.7)};
  }
  Vec3 tower() {
    const float height = between(2, 6);
    const float half = between(1.2, 2.5);
    box({-half, 0, -half}, {half, height, half});
    if (random_.chance(0.5))
      level_.source.links.push_back(
          {world::LinkKind::ladder, at({0, 0, -half - 0.6F}), at({0, height, -half + 0.8F}), true, ""});
    return {between(0, half - 0.3F), height, between(0, half - 0.3F)};
  }

  LevelBuilder& level_;
  Vec3 centre_;
  std::uint64_t turns_;
  Random& random_;
};

/// Whether a path leads to a place beside the player, from which it is in sight and a hand's breadth within
/// reach. It tries a fine grid, and shares nothing with the members' own search.
bool can_get_at_player(const Arena& arena, const pack::Enemy& enemy) {
  const pack::EnemyType& type = arena.config.types[enemy.type];
  const pack::Target& player = arena.enemies.targets()[0];
  const world::Agent agent = arena.enemies.bodies()[enemy.index].agent;
  const world::NavPoint start = arena.terrain.project(agent, enemy.position).value();
  world::Path path;
  for (int cell = 0; cell < 17 * 17; ++cell) {
    const int row = cell / 17;
    const Vec3 point = player.body.feet + Vec3{cell % 17 - 8, 0, row - 8} * 0.25F;
    const auto floor = arena.terrain.project_reachable(agent, start, point, {0.15F, 2});
    if (floor &&
        glm::distance(floor->position, player.body.feet) < std::min(type.attack.reach, 2.0F) - 0.1F &&
        flat_distance(floor->position, player.body.feet) > type.radius + player.body.radius &&
        arena.terrain.line_of_sight(pack::raised(floor->position, type.eye_height), player.eye) &&
        arena.terrain.find_path(agent, start, *floor, path) == world::PathOutcome::found) {
      return true;
    }
  }
  return false;
}

void expect_every_blow(Arena& arena, Vec3 player, Random& random) {
  arena.stand_at(player);
  std::vector<std::size_t> types(1 + random.below(6));
  for (std::size_t& type : types) type = random.chance(0.4) ? kind::crawler : random.below(4);
  arena.spawn(types, {random.between(-14, 12), 0, random.chance(0.5) ? 16 : -17});

  std::set<EntityId> owing;
  std::vector<pack::Enemy> living = arena.enemies.living();
  for (const pack::Enemy& enemy : living) {
    if (can_get_at_player(arena, enemy)) owing.insert(enemy.id);
  }
  const auto is_settled = [&] {
    arena.enemies.list_living(living);
    for (const pack::Enemy& enemy : living) {
      const pack::EnemyType& type = arena.config.types[enemy.type];
      if (!type.melee() && enemy.contacts != 0) owing.insert(enemy.id);
    }
    return arena.seconds() > 10 &&
           std::ranges::all_of(owing, [&](EntityId id) { return arena.damage.contains(id); });
  };
  arena.run_until(is_settled, bound_s);
  for (const EntityId id : owing) {
    const pack::Explanation why = arena.why(id);
    const Vec3 at = why.enemy.position;
    EXPECT_TRUE(arena.damage.contains(id)) << fmt::format(
        "{} {} at [{:.2f}, {:.2f}, {:.2f}], player at [{:.2f}, {:.2f}, {:.2f}], halt {}: {}", why.type,
        id.value, at.x, at.y, at.z, player.x, player.y, player.z, name_of(why.halt), why.why);
  }
}

/// Nine plots. `places` gets the place in each.
LevelBuilder level_of_plots(Random& random, std::vector<Vec3>& places) {
  LevelBuilder builder;
  builder.floor({-16, -18}, {16, 18});
  for (const float x : {-plot_m, 0.0F, plot_m}) {
    for (const float z : {-plot_m, 0.0F, plot_m}) places.push_back(Plot(builder, {x, 0, z}, random).build());
  }
  return builder;
}

/// Any call that a game might make. Some are refused.
void meddle(Arena& arena, std::span<const Vec3> places, Random& random) {
  const Vec3 place = places[random.below(places.size())];
  if (random.chance(0.004)) arena.stand_at(place);
  if (random.chance(0.001)) arena.crouch_at(place);
  if (random.chance(0.001)) std::ignore = arena.enemies.set_targets({});
  if (random.chance(0.003)) std::ignore = arena.enemies.alert(0, Seat{0}, place);
  const EntityId id = arena.enemies.bodies()[random.below(arena.enemies.bodies().size())].id;
  if (random.chance(0.005)) std::ignore = arena.enemies.damage(id, {1000});
  if (random.chance(0.01)) std::ignore = arena.enemies.stun(id, Ticks{20});
  if (random.chance(0.01)) std::ignore = arena.enemies.order({id, pack::SetType{random.below(4)}});
  if (random.chance(0.005)) std::ignore = arena.enemies.order({id, pack::Script{place, Ticks{60}}});
  if (random.chance(0.005)) std::ignore = arena.enemies.order({id, pack::SetEnabled{random.chance(0.8)}});
  std::ignore = arena.enemies.explain(id);
  arena.enemies.respawn_due();
}

class EveryBlow : public ::testing::TestWithParam<int> {};

TEST_P(EveryBlow, LandsInBoundedTime) {
  Random random(GetParam());
  std::vector<Vec3> places;
  const LevelBuilder builder = level_of_plots(random, places);
  const pack::Config config = GetParam() % 2 == 0 ? shipped_enemies() : floor_bound_enemies();
  const auto level = bake_for(builder, config);
  for (int fight = 0; fight < fights_on_each_level; ++fight) {
    SCOPED_TRACE(fmt::format("fight {}", fight));
    Arena arena(level, config);
    expect_every_blow(arena, places.at(fight), random);
  }
}

TEST_P(EveryBlow, NoCallAtAnyMomentLeavesAMemberOrCorpseOffTheFloor) {
  Random random(GetParam());
  std::vector<Vec3> places;
  Arena arena(level_of_plots(random, places));
  pack::PackSpawn request{.respawn = Ticks{300}};
  for (std::size_t i = 0; i < 10; ++i) request.members.push_back({i % 4, {i, 0, 16}});
  must(arena.enemies.spawn(request));
  arena.after_tick = [&] { meddle(arena, places, random); };
  arena.run(120);
  EXPECT_FALSE(arena.damage.empty());
  for (const squad::Stash& corpse : arena.enemies.stashes())
    EXPECT_TRUE(arena.terrain.ray_distance(pack::raised(corpse.position, 0.5F), {0, -1, 0}, 1.2F));
}

/// PACKRAID_LEVEL_SEEDS asks for a longer run.
int blow_seed_count() {
  const char* asked = std::getenv("PACKRAID_LEVEL_SEEDS");
  return asked == nullptr ? 12 : std::stoi(asked);
}

INSTANTIATE_TEST_SUITE_P(Seeds, EveryBlow, ::testing::Range(0, blow_seed_count()));

}  // namespace
}  // namespace packraid::testing
