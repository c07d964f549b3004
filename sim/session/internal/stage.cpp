#include "sim/session/internal/stage.hpp"

#include "sim/core/try.hpp"
#include "sim/session/internal/expect.hpp"
#include "sim/session/movement.hpp"

namespace packraid::session {
namespace {

static_assert(max_members <= pack::max_members && max_packs <= pack::max_packs);

std::size_t count_members(const StagePlan& plan) {
  std::size_t count = 0;
  for (const PackPlan& pack : plan.packs) count += pack.members.size();
  return count;
}

pack::PackSpawn spawn_request(const PackPlan& plan) {
  pack::PackSpawn request{.orders = plan.orders, .respawn = plan.respawn};
  request.members.reserve(plan.members.size());
  for (const auto& [type, position, facing, scripted, areas] : plan.members)
    request.members.push_back({type, position.value(), facing.value(), scripted, areas});
  return request;
}

}  // namespace

Stage::Stage(const Rules& rules, const StagePlan& plan, Ticks now, EntityIds& ids, Random& random)
    : terrain(plan.level),
      opened_at(now),
      enemies(expect(pack::Enemies::create({rules.enemies, rules.tactics, rules.squads, count_members(plan)},
                                           terrain, ids, random, now))),
      history(count_members(plan), rules.player.rewind),
      core(plan.core),
      unbuilt(plan.level) {
  for (const Vec3 spawn : plan.player_spawns)
    player_spawns.push_back(terrain.project(player_agent, spawn).value());
  for (const world::PlacedCover& piece : terrain.cover()) cover.push_back({ids.next(), {}, piece.cover});
  for (const world::Door& door : plan.level->markers().doors)
    doors.push_back({ids.next(), doors.size(), door.box, door.open});
  for (const PackPlan& pack : plan.packs) expect(enemies.spawn(spawn_request(pack)));
  history.record(now, enemies.bodies());
}

Result<std::size_t> Stage::spawn_in_play(const PackPlan& pack) {
  const std::vector<pack::Body> before(enemies.bodies().begin(), enemies.bodies().end());
  const std::size_t number = TRY(enemies.spawn(spawn_request(pack))).pack;
  history.follow_spawn(before, enemies.bodies());
  return number;
}

}  // namespace packraid::session
