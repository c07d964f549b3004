#include "sim/pack/internal/spawning.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/pack/internal/arguments.hpp"
#include "sim/pack/internal/crowd.hpp"
#include "sim/pack/internal/stashes.hpp"
#include "sim/pack/internal/traversal.hpp"

namespace packraid::pack {
namespace {

// What a busy fight needs. More is allocated when it is first needed.
constexpr std::size_t usual_corners = 32;
constexpr std::size_t usual_links = 8;
constexpr std::size_t usual_projectiles_each = 3;
constexpr std::size_t usual_events_each = 4;
/// A facing this near to length 1 is kept as it is, since normalising it again could change its last bit.
constexpr float unit_length_tolerance = 1e-4F;

bool is_gone_for_good(const EnemiesState& state, std::size_t index) {
  return !state.roster.members[index].alive && !state.spawn_slots[index].respawn_at;
}

std::size_t count_remaining(const EnemiesState& state, std::size_t first, std::size_t count) {
  std::size_t remaining = 0;
  for (std::size_t i = first; i < first + count; ++i) remaining += is_gone_for_good(state, i) ? 0 : 1;
  return remaining;
}

Status check_room(const EnemiesState& state, std::size_t newcomers) {
  const Roster& roster = state.roster;
  const std::size_t remaining = count_remaining(state, 0, roster.members.size());
  const auto is_spent = [&](const Pack& pack) { return !has_remaining(state, pack); };
  const bool clears_away = remaining < roster.members.size();
  const std::size_t free =
      clears_away ? std::ranges::count_if(roster.packs, is_spent) : state.free_packs.size();
  const std::size_t members = remaining + newcomers;
  const std::size_t packs = roster.packs.size() - free + 1;
  if (members <= max_members && packs <= max_packs) return {};
  return fail("TOO_MANY_ENEMIES", "that would make {} enemies in {} packs; the limits are {} and {}", members,
              packs, max_members, max_packs);
}

Result<SpawnSlot> slot_for(const EnemiesState& state, MemberSpawn spawn, std::optional<Ticks> respawn) {
  if (spawn.type >= state.types.size())
    return fail("BAD_ENEMY_TYPE", "there is no enemy type {}", spawn.type);
  const float length = glm::length(spawn.facing);
  if (!is_near_level(spawn.position) || !std::isnormal(length) || !is_duration(spawn.scripted)) {
    return fail("BAD_ARGUMENT",
                "a member needs a position near the level, a finite facing that is not zero, and a script of "
                "24 hours at most");
  }
  if (std::abs(length - 1) > unit_length_tolerance) spawn.facing /= length;
  const BakedType& type = state.types[spawn.type];
  const auto at = state.terrain.project(type.agent, spawn.position, {}, spawn.areas);
  if (!at) {
    return fail("NO_FLOOR", "there is no floor for {} within {} m of [{}, {}, {}]", in_quotes(type.name),
                world::Reach{}.sideways_m, spawn.position.x, spawn.position.y, spawn.position.z);
  }
  return SpawnSlot{.spawn = spawn, .at = *at, .respawn_delay = respawn};
}

/// Erases the elements that stand for members who go. `first` is the member that the first one stands for.
template <class T>
void keep_remaining(std::vector<T>& values, std::size_t first, std::span<const std::size_t> new_index) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (new_index[first + i] == new_index[first + i + 1]) continue;
    if (kept != i) values[kept] = std::move(values[i]);
    ++kept;
  }
  values.resize(kept);
}

/// Without this, a game of endless waves would run out of members and packs.
void clear_away_the_dead(EnemiesState& state) {
  Roster& roster = state.roster;
  const std::size_t count = roster.members.size();
  if (count_remaining(state, 0, count) == count) return;
  std::vector<std::size_t> new_index(count + 1);
  for (std::size_t i = 0; i < count; ++i) new_index[i + 1] = new_index[i] + count_remaining(state, i, 1);

  state.free_packs.clear();
  for (std::size_t i = 0; i < roster.packs.size(); ++i) {
    Pack& pack = roster.packs[i];
    const std::size_t remaining = new_index[pack.first + pack.count] - new_index[pack.first];
    if (remaining == 0) {
      pack = {};
      state.free_packs.push_back(static_cast<std::uint16_t>(i));
    }
    pack.first = new_index[pack.first];
    pack.count = remaining;
  }
  for (squad::Squad& squad : state.squads) {
    keep_remaining(squad.members, squad.first, new_index);
    squad.first = new_index[squad.first];
  }
  std::erase_if(state.squads, [](const squad::Squad& squad) { return squad.members.empty(); });
  keep_remaining(roster.members, 0, new_index);
  keep_remaining(state.spawn_slots, 0, new_index);
  keep_remaining(state.bodies, 0, new_index);

  // These held old indices.
  roster.next_to_plan = new_index[roster.next_to_plan] % std::max<std::size_t>(1, roster.members.size());
  roster.west_to_east.clear();
  find_neighbours(roster);
}

std::uint16_t take_pack_number(EnemiesState& state) {
  if (state.free_packs.empty()) {
    state.roster.packs.emplace_back();
    return static_cast<std::uint16_t>(state.roster.packs.size() - 1);
  }
  const std::uint16_t number = state.free_packs.back();
  state.free_packs.pop_back();
  return number;
}

}  // namespace

bool has_remaining(const EnemiesState& state, const Pack& pack) {
  return count_remaining(state, pack.first, pack.count) > 0;
}

void form_squads(EnemiesState& state, std::uint16_t number) {
  const Pack& pack = state.roster.packs[number];
  const std::size_t size = state.squad_settings.choose_alone ? 1 : pack.count;
  for (std::size_t i = 0; i < pack.count; i += size)
    state.squads.push_back(
        {number, pack.first + i, state.random.fork(), std::vector<squad::SquadMember>(size)});
  state.lootings.reserve(std::bit_ceil(state.squads.size()));
}

void reserve_for(EnemiesState& state, std::size_t members) {
  state.roster.members.reserve(members);
  state.roster.projectiles.reserve(usual_projectiles_each * members);
  state.roster.found.corners.reserve(usual_corners);
  state.roster.found.crossings.reserve(usual_links);
  state.spawn_slots.reserve(members);
  state.bodies.reserve(members);
  state.events.reserve(usual_events_each * members);
  state.audit.attacks.reserve(members);
}

Result<SpawnedPack> spawn_pack(EnemiesState& state, const PackSpawn& request) {
  if (!is_duration(request.respawn.value_or(Ticks{})))
    return fail("BAD_ARGUMENT", "a respawn comes after 0 to 24 hours");
  TRY(check_room(state, request.members.size()));
  std::vector<SpawnSlot> slots;
  slots.reserve(request.members.size());
  for (const MemberSpawn& member : request.members)
    slots.push_back(TRY(slot_for(state, member, request.respawn)));

  clear_away_the_dead(state);
  Roster& roster = state.roster;
  const std::size_t first = roster.members.size();
  const std::size_t total = first + slots.size();
  if (total > roster.members.capacity()) reserve_for(state, std::bit_ceil(total));
  const std::uint16_t number = take_pack_number(state);
  roster.packs[number] = {request.orders, first, slots.size()};
  if (request.orders == Orders::patrol) form_squads(state, number);
  roster.members.resize(total, {.pack = number});
  state.bodies.resize(total);
  state.spawn_slots.insert(state.spawn_slots.end(), slots.begin(), slots.end());

  SpawnedPack spawned{.pack = number};
  spawned.members.reserve(slots.size());
  for (std::size_t i = first; i < total; ++i) {
    begin_life(state, i);
    spawned.members.push_back(roster.members[i].id);
  }
  return spawned;
}

void begin_life(EnemiesState& state, std::size_t index) {
  SpawnSlot& slot = state.spawn_slots[index];
  slot.born = state.now;
  slot.respawn_at.reset();
  const BakedType& type = state.types[slot.spawn.type];
  Member& member = state.roster.members[index];
  world::Path path = std::move(member.route.path);
  path.corners.reserve(usual_corners);
  path.crossings.reserve(usual_links);
  member = {.id = state.ids.next(),
            .type = &type,
            .pack = member.pack,
            .alive = true,
            .health = type.health,
            .items = type.items,
            .areas = slot.spawn.areas,
            .at = slot.at,
            .facing = slot.spawn.facing,
            .route = {std::move(path)}};
  start_script(state, index);
  assign_roles(state.roster, state.roster.packs[member.pack]);
  state.publish_body(index);
}

void start_script(EnemiesState& state, std::size_t index) {
  const Ticks scripted = state.spawn_slots[index].spawn.scripted;
  if (scripted > Ticks{}) state.roster.members[index].script = ActiveScript{.until = state.now + scripted};
}

void end_life(EnemiesState& state, std::size_t index) {
  Member& member = state.roster.members[index];
  member.alive = false;
  fall_off_link(member);
  member.sight.withdraw_all();
  assign_roles(state.roster, state.roster.packs[member.pack]);
  state.spawn_slots[index].respawn_at.reset();
  state.publish_body(index);
}

void kill(EnemiesState& state, std::size_t index) {
  end_life(state, index);
  SpawnSlot& slot = state.spawn_slots[index];
  if (slot.respawn_delay) slot.respawn_at = state.now + *slot.respawn_delay;
  const Member& member = state.roster.members[index];
  if (member.items > 0) leave_corpse(state, member.position(), member.items);
}

}  // namespace packraid::pack
