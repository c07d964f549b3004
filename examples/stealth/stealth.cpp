// A thief robs a guarded yard. The guards are packraid's pack AI; the level, the thief and the rules are this
// file's own. docs/pack-library.md walks through it.
#include <fmt/core.h>

#include <array>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <utility>

#include "sim/pack/enemies.hpp"

namespace {

using namespace packraid;
using namespace std::chrono_literals;

/// In this game any refusal by the library is a bug.
auto must(auto&& result) {
  if (!result.ok()) throw std::runtime_error(result.error().reason + ": " + result.error().message);
  return *std::forward<decltype(result)>(result);
}

const std::vector<pack::EnemyType> enemy_types = {
    {.name = "guard",
     .health = 50,
     .radius = 0.4F,
     .height = 1.8F,
     .eye_height = 1.6F,
     .speed = 4,
     .turn_degrees_per_second = 360,
     .sight_range = 14,
     .field_of_view_degrees = 120,
     .hearing = 1,
     .grace = 2s,
     .stopping_distance = 1,
     .attack = {
         .kind = pack::AttackKind::strike, .damage = 10, .reach = 1.8F, .windup = Ticks(6), .cooldown = 2s}}};

/// Adds the four sides and the top of a box, each anticlockwise as seen from outside.
void add_box(world::LevelSource& level, Vec3 min, Vec3 max) {
  const auto quad = [&](Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    level.triangles.insert(level.triangles.end(), {{a, b, c}, {a, c, d}});
  };
  const std::array<Vec2, 4> corners{{flat(min), {min.x, max.z}, flat(max), {max.x, min.z}}};
  const auto at = [&](int i, float y) { return Vec3(corners[i % 4].x, y, corners[i % 4].y); };
  for (int i = 0; i < 4; ++i) quad(at(i, min.y), at(i + 1, min.y), at(i + 1, max.y), at(i, max.y));
  quad(at(0, max.y), at(1, max.y), at(2, max.y), at(3, max.y));
}

world::Terrain make_yard() {
  world::LevelSource yard{.name = "yard"};
  add_box(yard, {-20, -1, -15}, {20, 0, 15});    // The ground.
  add_box(yard, {-12, 0, -0.5F}, {8, 3, 0.5F});  // A wall between the guards and the thief.
  add_box(yard, {15, 0, 9}, {17, 1, 11});        // The safe.
  return world::Terrain(must(world::Level::bake(yard, pack::sizes_to_bake(enemy_types))));
}

class Heist {
 public:
  void play() {
    must(guards_.spawn({.orders = pack::Orders::guard,
                        .members = {{.position = {-8, 0, 3}, .facing = {0, -1}},
                                    {.position = {-5, 0, 3}, .facing = {0, -1}}}}));
    const EntityId sentry =
        must(guards_.spawn({.orders = pack::Orders::guard, .members = {{.position = {13, 0, 12}}}}))
            .members[0];

    walk_to({-9, -2});
    say("the thief kicks a bucket");
    must(guards_.noise(seat, thief_.position, /*range_m=*/8));
    walk_to({6, -2});

    say(fmt::format("guard {} is called away to (0.0, 13.0)", sentry.value));
    must(guards_.order({sentry, pack::Script{.walk_to = Vec3(0, 0, 13), .duration = 6s}}));
    walk_to({10, -2});
    walk_to({14, 9});

    say("the thief works on the safe");
    for (Ticks spent{}; spent < 5s; ++spent) tick({});
    say("the alarm brings a second wave");
    must(guards_.spawn(
        {.orders = pack::Orders::hunt, .members = {{.position = {2, 0, -13}}, {.position = {4, 0, -13}}}}));
    walk_to({19, -14});
    say(fmt::format("the thief gets away with {} health; state hash {:016x}", health_, guards_.hash()));
  }

 private:
  static constexpr Seat seat{0};
  static constexpr world::Agent thief_size = 0;  // The same as a guard's, so the two share a navmesh.
  static constexpr float thief_step_m = 3.5F * seconds_per_tick;

  /// In a straight line, for as long as that takes if nothing is in the way.
  void walk_to(Vec2 goal) {
    const Vec2 way = goal - flat(thief_.position);
    const int steps = static_cast<int>(glm::length(way) / thief_step_m);
    for (int i = 0; i < steps; ++i) tick(glm::normalize(way) * thief_step_m);
  }

  /// All that a game has to do in each tick: say where its players are, step, and apply the hits.
  void tick(Vec2 thief_step) {
    thief_ = yard_.move(thief_size, thief_, thief_step);
    const pack::Target target{seat, {thief_.position, 0.4F, 1.8F}, thief_.position + Vec3(0, 1.6F, 0)};
    must(guards_.set_targets({&target, 1}));
    guards_.step();
    report_changes();

    // A copy, because the span is good only until the next call that is not const, such as `stun`.
    for (const pack::Event& event : std::vector(guards_.events().begin(), guards_.events().end())) {
      if (event.kind != pack::EventKind::hit) continue;
      health_ -= event.amount;
      say(fmt::format("guard {} hits the thief for {}, and gets pepper in the eyes", event.source.value,
                      event.amount));
      must(guards_.stun(event.source, 4s));
    }
  }

  /// Prints a line whenever a guard's knowledge changes, or a stun or a script begins or ends.
  void report_changes() {
    for (const pack::Enemy& guard : guards_.living()) {
      const pack::Explanation why = guards_.explain(guard.id).value();
      const bool held = guard.action == pack::Action::stunned || guard.action == pack::Action::scripted;
      const std::string_view state = held ? name_of(guard.action) : name_of(why.knowledge);
      if (std::exchange(reported_[guard.id], state) == state) continue;
      say(fmt::format("guard {} at ({:.1f}, {:.1f}) [{}] {}", guard.id.value, guard.position.x,
                      guard.position.z, state, why.why));
    }
  }

  void say(std::string_view what) const { fmt::print("{:5.2f} s  {}\n", to_seconds(guards_.now()), what); }

  // The library keeps references to these three, so they come before it.
  world::Terrain yard_ = make_yard();
  EntityIds ids_;
  Random random_{7};
  pack::Enemies guards_ = must(pack::Enemies::create({.types = enemy_types}, yard_, ids_, random_));

  world::NavPoint thief_ = yard_.project(thief_size, {-9, 0, -8}).value();
  int health_ = 100;
  std::map<EntityId, std::string_view> reported_;
};

}  // namespace

int main() try { Heist().play(); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
