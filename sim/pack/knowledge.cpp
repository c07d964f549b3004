#include "sim/pack/knowledge.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace packraid::pack {
namespace {

/// Guidance tells floors apart, but no more finely than this.
constexpr float storey = 2;
/// A sound or a hit places a player only this well, which also spares a new path for each footstep.
constexpr float memory_precision = 2;
/// Where a cell is searched, in cells from its centre. Between them, the probes reach all of it.
constexpr std::array probes{Vec2{0, 0}, Vec2{0.25, 0.25}, Vec2{-0.25, 0.25}, Vec2{-0.25, -0.25},
                            Vec2{0.25, -0.25}};

void remember(Pack& pack, const Field& field, Seat player, Vec3 position, Knowledge source) {
  Ticks until = field.now + field.tactics.memory;
  if (pack.memory && pack.memory->seat == player) {
    until = std::max(until, pack.memory->until);
    if (glm::distance(pack.memory->position, position) < memory_precision) position = pack.memory->position;
  }
  pack.memory = Memory{player, position, source, field.now, until};
}

/// Fresh news of one player is not given up for news of another.
bool is_preoccupied(const Pack& pack, const Field& field, Seat player) {
  return pack.engaged || (pack.memory && pack.memory->seat != player &&
                          field.now < pack.memory->at + field.tactics.commitment);
}

bool is_guided_to(const Pack& pack, Seat player) {
  return pack.search.swept && (pack.search.swept->seat == player || pack.search.guidance->seat == player);
}

/// Whether those who set out for `anchor` are there, or have all found that they cannot get there.
bool is_explored(std::span<const Member> members, Vec3 anchor) {
  bool tried = false;
  for (const Member& member : members) {
    if (!member.active() || member.intent != Intent::advance || member.script || member.breed->speed == 0)
      continue;
    if (!member.spot || member.spot->anchor != anchor) return false;
    if (member.spot->point && member.halt != Halt::unreachable) return member.halt == Halt::arrived;
    tried = true;
  }
  return tried;
}

Vec3 cell_around(Vec3 position, float cell) {
  const auto centre = [](float value, float size) { return (std::floor(value / size) + 0.5F) * size; };
  return {centre(position.x, cell), std::round(position.y / storey) * storey, centre(position.z, cell)};
}

const Quarry& player_after(std::optional<Seat> seat, std::span<const Quarry> players) {
  const auto found = std::ranges::find_if(players, [&](const Quarry& player) { return player.seat > seat; });
  return found == players.end() ? players.front() : *found;
}

/// Moves on to the first probe from `search.probe` that has floor which the scout can reach.
void find_probe(Search& search, const Member& scout, const Field& field) {
  const float cell = field.tactics.guidance_cell;
  for (std::size_t tried = 0; tried < probes.size(); ++tried, ++search.probe) {
    const Vec3 probe = moved(search.swept->centre, probes[search.probe % probes.size()] * cell);
    const auto floor = field.terrain.project_reachable(scout.breed->agent, scout.at, probe,
                                                       {cell * 0.36F, storey}, scout.areas);
    if (!floor) continue;
    search.point = floor->position;
    return;
  }
  search.point.reset();
}

void refresh_guidance(Search& search, const Field& field) {
  if (field.now < search.refresh_at && (!search.guidance || field.now < search.rotate_at)) return;
  const Quarry* player = search.seat ? field.player(*search.seat) : nullptr;
  if (player == nullptr || field.now >= search.rotate_at) {
    player = &player_after(search.seat, field.players);
    search.seat = player->seat;
    search.rotate_at = field.now + field.tactics.guidance_rotation;
  }
  search.refresh_at = field.now + field.tactics.guidance_refresh;
  search.guidance = Guidance{player->seat, cell_around(player->body.feet, field.tactics.guidance_cell)};
}

/// Guidance that alternates between players on either side would keep a pack pacing between them for ever. So
/// when its patience is out, the pack sweeps the whole of the cell that it is bound for before it turns to
/// another.
bool follow_guidance(Search& search, const Field& field) {
  if (!search.swept ||
      (field.now >= search.patient_until && (!search.point || search.probe >= probes.size()))) {
    search.patient_until = field.now + field.tactics.guidance_patience;
  }
  if (field.now >= search.patient_until && search.swept->seat != search.guidance->seat) return false;
  const bool new_cell = !search.swept || search.swept->centre != search.guidance->centre;
  search.swept = search.guidance;
  return new_cell;
}

void guide(Pack& pack, std::span<const Member> members, const Field& field) {
  Search& search = pack.search;
  const auto scout = std::ranges::find_if(members, &Member::active);
  if (pack.target || pack.memory || field.players.empty() || scout == members.end()) {
    search.guidance = search.swept = std::nullopt;
    search.point.reset();
    return;
  }
  refresh_guidance(search, field);
  if (!search.guidance) return;
  if (follow_guidance(search, field)) {
    search.probe = 0;
    find_probe(search, *scout, field);
  } else if (search.point && is_decision_tick(field.now) && is_explored(members, *search.point)) {
    ++search.probe;
    find_probe(search, *scout, field);
  }
}

}  // namespace

void sample_sight(Horde& horde, const Field& field) {
  for (Member& member : horde.members) {
    if (member.active()) member.sight.sample(member.viewpoint(), field.players, field.terrain, field.now);
  }
}

void hear(Horde& horde, const Field& field, Seat player, Vec3 position, float distance) {
  const auto hears = [&](const Member& member) {
    const Vec3 line = member.position() - position;
    return member.active() && glm::dot(line, line) < squared(distance * member.breed->hearing);
  };
  for (Pack& pack : horde.packs) {
    if (!is_preoccupied(pack, field, player) && std::ranges::any_of(horde.members_of(pack), hears)) {
      remember(pack, field, player, position, Knowledge::sound);
    }
  }
}

void notice_damage(Pack& pack, const Field& field, Seat attacker, Vec3 from) {
  pack.latest_attacker = attacker;
  if (!pack.target) pack.target = attacker;
  if (pack.target == attacker) pack.committed_until = field.now + field.tactics.commitment;
  if (!pack.engaged && (pack.target == attacker || field.now >= pack.committed_until)) {
    remember(pack, field, attacker, from, Knowledge::damage);
  }
}

bool is_aware_of(const Horde& horde, const Pack& pack, Seat player) {
  return pack.target == player || (pack.memory && pack.memory->seat == player) ||
         is_guided_to(pack, player) || std::ranges::any_of(horde.members_of(pack), [&](const Member& member) {
           return member.sight.sees(player);
         });
}

bool could_see(const Horde& horde, const Pack& pack, Vec3 point, const world::Terrain& terrain) {
  return std::ranges::any_of(horde.members_of(pack), [&](const Member& member) {
    return member.active() && look_at(point, member.viewpoint(), terrain) == Look::seen;
  });
}

void notice_return(Pack& pack, const Field& field, Seat player, Vec3 position) {
  if (!is_preoccupied(pack, field, player)) remember(pack, field, player, position, Knowledge::sound);
}

void withdraw_player(Horde& horde, Seat player) {
  for (Pack& pack : horde.packs) {
    const bool was_target = pack.target == player;
    const bool was_remembered = pack.memory && pack.memory->seat == player;
    const bool was_guidance = is_guided_to(pack, player);
    if (pack.latest_attacker == player) pack.latest_attacker.reset();
    if (was_remembered) pack.memory.reset();
    if (was_guidance) pack.search = Search{.seat = player};
    if (was_target) {
      pack.target.reset();
      pack.committed_until = {};
      pack.engaged = false;
    }
    for (Member& member : horde.members_of(pack)) {
      member.sight.withdraw(player);
      if (was_target || was_remembered || was_guidance) member.drop_combat_plans();
      if (!was_target) continue;
      member.grace_until = {};
      member.intent = Intent::advance;
    }
  }
}

void review_knowledge(Horde& horde, Pack& pack, const Field& field) {
  const std::span<const Member> members = horde.members_of(pack);
  if (!pack.engaged && is_decision_tick(field.now)) {
    if (pack.memory && (field.now >= pack.memory->until || is_explored(members, pack.memory->position))) {
      pack.memory.reset();
    }
    const auto in_grace = [&](const Member& member) {
      return member.alive && field.now < member.grace_until;
    };
    if (!pack.memory && field.now >= pack.committed_until && std::ranges::none_of(members, in_grace)) {
      pack.target.reset();
      pack.latest_attacker.reset();
    }
  }
  if (pack.orders == Orders::hunt) guide(pack, members, field);
}

}  // namespace packraid::pack
