#include "sim/session/stage.hpp"

#include <algorithm>
#include <utility>

#include "sim/session/movement.hpp"

namespace packraid::session {
namespace {

/// Room that is set aside, so that a steady tick allocates nothing.
constexpr std::size_t usual_corners = 32;
constexpr std::size_t usual_projectiles_each = 3;

std::size_t count_members(const StagePlan& plan) {
  std::size_t count = 0;
  for (const PackPlan& pack : plan.packs) count += pack.members.size();
  return count;
}

std::vector<squad::Stash> containers_of(const world::Level& level, EntityIds& ids) {
  std::vector<squad::Stash> stashes;
  stashes.reserve(level.markers().containers.size() + max_corpses);
  for (const world::Marker& marker : level.markers().containers) {
    stashes.push_back({ids.next(), marker.position, static_cast<int>(marker.items.size())});
  }
  return stashes;
}

void start_script(pack::Member& member, const MemberPlan& plan, Ticks now) {
  if (plan.scripted > Ticks{}) member.script = pack::ActiveScript{.until = now + plan.scripted};
}

}  // namespace

Stage::Stage(const Rules& rules, const StagePlan& plan, Ticks now, EntityIds& ids, Random& random)
    : terrain(plan.level),
      opened_at(now),
      history(count_members(plan), rules.player.rewind),
      stashes(containers_of(*plan.level, ids)),
      catalog(plan.level->markers(), stashes),
      core(plan.core),
      unbuilt(plan.level) {
  for (const Vec3 spawn : plan.player_spawns)
    player_spawns.push_back(terrain.project(player_agent, spawn).value());
  for (const pack::EnemyType& type : rules.enemies) {
    breeds.emplace_back(type, breeds.size(), plan.level->agent_of(agent_size(type)).value());
  }
  for (const world::PlacedCover& piece : terrain.cover()) cover.push_back({ids.next(), {}, piece.cover});

  horde.members.resize(count_members(plan));
  horde.found.corners.reserve(usual_corners);
  horde.projectiles.reserve(usual_projectiles_each * horde.members.size());
  for (const PackPlan& pack : plan.packs) {
    const auto pack_index = static_cast<std::uint16_t>(horde.packs.size());
    horde.packs.push_back({pack.orders, berths.size(), pack.members.size()});
    const std::size_t squad_size = rules.squads.choose_alone ? 1 : pack.members.size();
    for (std::size_t i = 0; pack.orders == pack::Orders::patrol && i < pack.members.size(); i += squad_size) {
      squads.push_back(
          {pack_index, berths.size() + i, random.fork(), std::vector<squad::Trooper>(squad_size)});
    }
    for (const MemberPlan& member : pack.members) {
      const auto at = terrain.project(breeds[member.type].agent, member.position.value(), {}, member.areas);
      horde.members[berths.size()].pack = pack_index;
      berths.push_back({member, at.value()});
      spawn(berths.size() - 1, now, ids);
    }
  }
  history.record(now, horde.members);
}

void Stage::spawn(std::size_t index, Ticks now, EntityIds& ids) {
  Berth& berth = berths[index];
  berth.born = now;
  berth.respawn_at.reset();
  const pack::Breed& breed = breeds[berth.plan.type];
  pack::Member& member = horde.members[index];
  world::Path path = std::move(member.route.path);
  path.corners.reserve(usual_corners);
  member = {.id = ids.next(),
            .breed = &breed,
            .pack = member.pack,
            .alive = true,
            .health = breed.health,
            .items = breed.items,
            .areas = berth.plan.areas,
            .at = berth.at,
            .facing = berth.plan.facing.value(),
            .route = {std::move(path)}};
  start_script(member, berth.plan, now);
  pack::assign_roles(horde, horde.packs[member.pack]);
}

void Stage::start(Ticks now, const pack::Tactics& tactics) {
  for (pack::Pack& pack : horde.packs) pack.search.refresh_at = now + tactics.guidance_refresh;
  for (std::size_t i = 0; i < berths.size(); ++i) start_script(horde.members[i], berths[i].plan, now);
}

void Stage::kill(std::size_t index, Ticks now, std::optional<Ticks> respawn, EntityIds& ids) {
  pack::Member& member = horde.members[index];
  member.alive = false;
  member.sight.withdraw_all();
  pack::assign_roles(horde, horde.packs[member.pack]);
  if (respawn) berths[index].respawn_at = now + *respawn;
  if (member.items == 0) return;
  if (std::ranges::count_if(stashes, &squad::Stash::corpse) == max_corpses) {
    take_items(std::ranges::find_if(stashes, &squad::Stash::corpse)->id);
  }
  stashes.push_back({ids.next(), member.position(), member.items, true});
  catalog.add_corpse(stashes.back());
}

int Stage::take_items(EntityId stash) {
  const auto found = std::ranges::find(stashes, stash, &squad::Stash::id);
  const int items = std::exchange(found->items, 0);
  if (found->corpse) stashes.erase(found);
  catalog.remove(stash);
  return items;
}

std::optional<std::size_t> Stage::find_member(EntityId id) const {
  const auto found = std::ranges::find(horde.members, id, &pack::Member::id);
  if (found == horde.members.end() || !found->alive) return std::nullopt;
  return found - horde.members.begin();
}

}  // namespace packraid::session
