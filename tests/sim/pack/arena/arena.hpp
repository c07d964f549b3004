#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "sim/pack/enemies.hpp"
#include "tests/sim/world/builder/level_builder.hpp"

namespace packraid::testing {

/// Indices among the types of `shipped_enemies`.
namespace kind {
constexpr std::size_t crawler = 0;
constexpr std::size_t spitter = 1;
constexpr std::size_t lobber = 2;
constexpr std::size_t matriarch = 3;
}  // namespace kind

/// The default game's types and tactics.
pack::Config shipped_enemies();
/// The same, as content has them that has neither `[movement]` nor a traversal key.
pack::Config floor_bound_enemies();

std::shared_ptr<const world::Level> bake_for(const LevelBuilder& level, const pack::Config& config);

/// The pack library and one player, who is wherever the test puts it and cannot die. It opens doors as a game
/// does, and throws if an invariant breaks or a member that is on no link leaves its floor.
class Arena {
 public:
  Arena(std::shared_ptr<const world::Level> level, const pack::Config& rules);
  explicit Arena(const LevelBuilder& level, const pack::Config& rules = shipped_enemies())
      : Arena(bake_for(level, rules), rules) {}

  /// One pack, in rows from `at`. It faces the player, if there is one yet.
  std::vector<EntityId> spawn(const std::vector<std::size_t>& types, Vec3 at,
                              pack::Orders orders = pack::Orders::hunt);
  EntityId spawn_one(std::size_t type, Vec3 at, pack::Orders orders = pack::Orders::hunt) {
    return spawn({type}, at, orders).front();
  }
  void stand_at(Vec3 feet);
  void crouch_at(Vec3 feet);

  void tick();
  void run(double seconds);
  /// Whether it came true in time.
  bool run_until(const std::function<bool()>& condition, double seconds);
  bool run_until_action(EntityId member, pack::Action action, double seconds);
  bool run_until_all_hit(const std::vector<EntityId>& members, double seconds);

  pack::Explanation why(EntityId member) const { return enemies.explain(member).value(); }
  Vec3 position(EntityId member) const { return why(member).enemy.position; }
  int count(pack::EventKind kind) const;
  double seconds() const { return to_seconds(enemies.now()); }

  pack::Config config;
  world::Terrain terrain;
  EntityIds ids;
  Random random{1};
  pack::Enemies enemies;
  std::vector<pack::Event> events;
  std::map<EntityId, int> damage;  ///< That each member has dealt.
  std::function<void()> after_tick;

 private:
  std::vector<pack::Enemy> living_;
};

inline bool is_on_link(const pack::Enemy& enemy) {
  return enemy.action == pack::Action::dropping || enemy.action == pack::Action::leaping ||
         enemy.action == pack::Action::climbing;
}

}  // namespace packraid::testing
