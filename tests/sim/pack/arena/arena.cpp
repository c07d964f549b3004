#include "tests/sim/pack/arena/arena.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "tests/sim/session/fight/fight.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {

pack::Config shipped_enemies() {
  const session::Rules& rules = shipped_content().rules;
  pack::Config config{.tactics = rules.tactics};
  for (const char* name : {"crawler", "spitter", "lobber", "matriarch"})
    config.types.push_back(*std::ranges::find(rules.enemies, name, &pack::EnemyType::name));
  return config;
}

pack::Config floor_bound_enemies() {
  pack::Config config = shipped_enemies();
  config.tactics.answers_perches = false;
  for (pack::EnemyType& type : config.types) type.traversal = {};
  return config;
}

std::shared_ptr<const world::Level> bake_for(const LevelBuilder& level, const pack::Config& config) {
  return level.bake(pack::sizes_to_bake(config.types));
}

Arena::Arena(std::shared_ptr<const world::Level> level, const pack::Config& rules)
    : config(rules),
      terrain(std::move(level)),
      enemies(must(pack::Enemies::create(rules, terrain, ids, random))) {}

std::vector<EntityId> Arena::spawn(const std::vector<std::size_t>& types, Vec3 at, pack::Orders orders) {
  const Vec2 toward = enemies.targets().empty() ? Vec2{} : flat(enemies.targets()[0].body.feet - at);
  pack::PackSpawn request{.orders = orders};
  for (int i = 0; const std::size_t type : types) {
    const int row = i / 3;
    request.members.push_back({type, at + Vec3{i++ % 3, 0, row}, pack::direction_or(toward, Vec2{0, 1})});
  }
  return must(enemies.spawn(request)).members;
}

void Arena::stand_at(Vec3 feet) {
  must(enemies.set_targets(std::array{pack::Target{Seat{0}, {feet, 0.4F, 1.8F}, pack::raised(feet, 1.6F)}}));
}

void Arena::crouch_at(Vec3 feet) {
  must(enemies.set_targets(std::array{pack::Target{Seat{0}, {feet, 0.4F, 1.1F}, pack::raised(feet, 0.9F)}}));
}

void Arena::tick() {
  enemies.step();
  must(enemies.check_invariants());
  for (const pack::Event& event : enemies.events()) {
    events.push_back(event);
    if (event.kind == pack::EventKind::hit) damage[event.source] += event.amount;
    if (event.kind == pack::EventKind::open_door) terrain.set_door_open(event.amount, true);
  }
  if (pack::is_decision_tick(enemies.now())) {
    enemies.list_living(living_);
    for (const pack::Enemy& enemy : living_) {
      if (!is_on_link(enemy) && !terrain.on_navmesh(enemies.bodies()[enemy.index].agent, enemy.position))
        throw std::runtime_error(fmt::format("enemy {} is off its floor at {} s", enemy.id.value, seconds()));
    }
  }
  if (after_tick) after_tick();
}

void Arena::run(double seconds) {
  run_until([] { return false; }, seconds);
}

bool Arena::run_until(const std::function<bool()>& condition, double seconds) {
  const Ticks end = enemies.now() + from_seconds<Ticks>(seconds);
  while (!condition()) {
    if (enemies.now() >= end) return false;
    tick();
  }
  return true;
}

bool Arena::run_until_action(EntityId member, pack::Action action, double seconds) {
  return run_until([&] { return why(member).enemy.action == action; }, seconds);
}

bool Arena::run_until_all_hit(const std::vector<EntityId>& members, double seconds) {
  const auto has_hit = [&](EntityId member) { return damage.contains(member); };
  return run_until([&] { return std::ranges::all_of(members, has_hit); }, seconds);
}

int Arena::count(pack::EventKind kind) const {
  return static_cast<int>(std::ranges::count(events, kind, &pack::Event::kind));
}

}  // namespace packraid::testing
