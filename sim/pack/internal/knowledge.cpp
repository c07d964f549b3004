#include "sim/pack/internal/knowledge.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <glm/common.hpp>

namespace packraid::pack {
namespace {

/// Guidance tells floors apart, but no more finely than this.
constexpr float storey_m = 2;
/// A sound or a hit places a player only this well, which also spares a new path for each footstep.
constexpr float memory_precision_m = 2;
/// Where a cell is searched, in cells from its centre. Between them, the probes reach all of it.
constexpr std::array probes{Vec2{0, 0}, Vec2{0.25, 0.25}, Vec2{-0.25, 0.25}, Vec2{-0.25, -0.25},
                            Vec2{0.25, -0.25}};
/// Just over half the diagonal of a quarter of the cell, so that a probe finds floor anywhere in its quarter.
constexpr float probe_reach_cells = 0.36F;
/// Games whose players keep to the floor sweep a cell this often in vain before they search more widely.
constexpr std::size_t plain_sweeps = 3;
/// Each further probe is this much of the cell along from the last, which spreads any number of them evenly.
constexpr Vec2 nook_stride{0.7548777F, 0.5698403F};
/// One in this many lies this many cells from the centre instead, for a view onto a perch. Each is this far
/// round from the last.
constexpr std::size_t probes_to_outlook = 24;
constexpr std::array outlook_cells{1.3F, 1.9F};
constexpr float outlook_turn_degrees = 137.5F;
constexpr float outlook_height_m = 12;
constexpr Ticks probe_retry_gap{30};

void remember(Pack& pack, const TickContext& context, Seat player, Vec3 position, Knowledge source) {
  Ticks until = context.now + context.tactics.memory;
  if (pack.memory && pack.memory->seat == player) {
    until = std::max(until, pack.memory->until);
    if (glm::distance(pack.memory->position, position) < memory_precision_m) position = pack.memory->position;
  }
  pack.memory = Memory{player, position, source, context.now, until};
}

/// Fresh news of one player is not given up for news of another.
bool is_preoccupied(const Pack& pack, const TickContext& context, Seat player) {
  return pack.engaged || (pack.memory && pack.memory->seat != player &&
                          context.now < pack.memory->at + context.tactics.commitment);
}

bool is_guided_to(const Pack& pack, Seat player) {
  return pack.search.swept && (pack.search.swept->seat == player || pack.search.guidance->seat == player);
}

/// Whether those who set out for `anchor` are there, or have all found that they cannot get there.
bool is_explored(std::span<const Member> members, Vec3 anchor) {
  const auto has_own_way = [](const Member& member) { return member.active() && member.remedy; };
  if (std::ranges::any_of(members, has_own_way)) return false;
  bool tried = false;
  for (const Member& member : members) {
    if (!member.active() || member.intent != Intent::advance || member.script || member.type->speed == 0)
      continue;
    if (!member.formation_place || member.formation_place->anchor != anchor) return false;
    // One that has come as near as it can leaves it to those who can climb or leap the rest.
    const bool fell_short = member.formation_place->falls_short && member.halt == Halt::arrived;
    if (member.formation_place->point && member.halt != Halt::unreachable && !fell_short)
      return member.halt == Halt::arrived;
    tried = true;
  }
  return tried;
}

Vec3 cell_around(Vec3 position, float cell) {
  const auto centre = [](float value, float size) { return (std::floor(value / size) + 0.5F) * size; };
  return {centre(position.x, cell), std::round(position.y / storey_m) * storey_m, centre(position.z, cell)};
}

const Target& player_after(std::optional<Seat> seat, std::span<const Target> players) {
  const auto found = std::ranges::find_if(players, [&](const Target& player) { return player.seat > seat; });
  return found == players.end() ? players.front() : *found;
}

/// Floor near the point that the first active member can get to, or else any with other ways of getting
/// about.
std::optional<world::NavPoint> floor_for_pack(std::span<const Member> members, Vec3 point, world::Reach reach,
                                              const TickContext& context) {
  std::bitset<world::max_agent_sizes> tried;
  for (const Member& member : members) {
    const world::Agent agent = member.type->agent;
    const Traversal& ways = member.type->traversal;
    const bool takes_links = ways.drop > 0 || ways.leap > 0 || ways.climb_speed > 0;
    if (!member.active() || tried[agent] || (tried.any() && !takes_links)) continue;
    tried.set(agent);
    if (const auto floor = context.terrain.project_reachable(agent, member.at, point, reach, member.areas))
      return floor;
  }
  return std::nullopt;
}

bool searches_widely(const Search& search, const Tactics& tactics) {
  if (tactics.answers_perches) return search.probe >= probes.size();
  return tactics.breaks_stalls && search.probe >= plain_sweeps * probes.size();
}

/// A probe of the wider search: a nook of the cell that the pack has had no line to, or an outlook on the
/// cell.
std::optional<world::NavPoint> wide_probe(const Search& search, std::span<const Member> members,
                                          const TickContext& context) {
  const float cell = context.tactics.guidance_cell;
  if (search.probe % probes_to_outlook == 0) {
    const std::size_t outlook = search.probe / probes_to_outlook;
    const Vec2 offset =
        turn_of(outlook_turn_degrees * outlook) * outlook_cells[outlook % outlook_cells.size()];
    return floor_for_pack(members, moved(search.swept->centre, offset * cell),
                          {cell * probe_reach_cells, outlook_height_m}, context);
  }
  const Vec2 offset = glm::fract(nook_stride * static_cast<float>(search.probe)) - 0.5F;
  const auto floor = floor_for_pack(members, moved(search.swept->centre, offset * cell), {}, context);
  if (!floor) return std::nullopt;
  const BakedType& scout = *std::ranges::find_if(members, &Member::active)->type;
  const auto has_line = [&](Vec3 from) {
    return glm::distance(from, floor->position) < scout.sight_range &&
           context.terrain.line_of_sight(raised(from, scout.eye_height),
                                         raised(floor->position, scout.eye_height));
  };
  const auto visited = std::span(search.visited).first(std::min(search.visits, search.visited.size()));
  return std::ranges::none_of(visited, has_line) ? floor : std::nullopt;
}

/// Moves on to the first probe from `search.probe` that has floor which the pack can reach.
void find_probe(Search& search, std::span<const Member> members, const TickContext& context) {
  const float cell = context.tactics.guidance_cell;
  const std::size_t tries = searches_widely(search, context.tactics) ? probes_to_outlook : probes.size();
  for (std::size_t tried = 0; tried < tries; ++tried, ++search.probe) {
    const Vec3 plain = moved(search.swept->centre, probes[search.probe % probes.size()] * cell);
    const auto floor = searches_widely(search, context.tactics)
                           ? wide_probe(search, members, context)
                           : floor_for_pack(members, plain, {cell * probe_reach_cells, storey_m}, context);
    if (!floor) continue;
    search.point = floor->position;
    return;
  }
  search.point.reset();
}

void refresh_guidance(Search& search, const TickContext& context) {
  if (context.now < search.refresh_at && (!search.guidance || context.now < search.rotate_at)) return;
  const Target* player = search.seat ? context.player(*search.seat) : nullptr;
  if (player == nullptr || context.now >= search.rotate_at) {
    player = &player_after(search.seat, context.players);
    search.seat = player->seat;
    search.rotate_at = context.now + context.tactics.guidance_rotation;
  }
  search.refresh_at = context.now + context.tactics.guidance_refresh;
  search.guidance = Guidance{player->seat, cell_around(player->body.feet, context.tactics.guidance_cell)};
}

/// Guidance that alternates between players on either side would keep a pack pacing between them for ever. So
/// when its patience is out, the pack sweeps the whole of the cell that it is bound for before it turns to
/// another.
bool follow_guidance(Search& search, const TickContext& context) {
  if (!search.swept ||
      (context.now >= search.patient_until && (!search.point || search.probe >= probes.size()))) {
    search.patient_until = context.now + context.tactics.guidance_patience;
  }
  if (context.now >= search.patient_until && search.swept->seat != search.guidance->seat) return false;
  const bool new_cell = !search.swept || search.swept->centre != search.guidance->centre;
  search.swept = search.guidance;
  return new_cell;
}

void guide(Pack& pack, std::span<const Member> members, const TickContext& context) {
  Search& search = pack.search;
  if (pack.target || pack.memory || context.players.empty() ||
      std::ranges::none_of(members, &Member::active)) {
    search.guidance = search.swept = std::nullopt;
    search.point.reset();
    return;
  }
  refresh_guidance(search, context);
  if (!search.guidance) return;
  if (follow_guidance(search, context)) {
    search.probe = search.visits = 0;
    find_probe(search, members, context);
  } else if (search.point && is_decision_tick(context.now) && is_explored(members, *search.point)) {
    ++search.probe;
    if (searches_widely(search, context.tactics))
      search.visited[search.visits++ % search.visited.size()] = *search.point;
    find_probe(search, members, context);
  } else if (!search.point && searches_widely(search, context.tactics) &&
             context.now % probe_retry_gap == Ticks{1}) {
    find_probe(search, members, context);
  }
}

}  // namespace

void sample_sight(Roster& roster, const TickContext& context) {
  for (Member& member : roster.members) {
    if (member.active())
      member.sight.sample(member.viewpoint(), context.players, context.terrain, context.now);
  }
}

void renew_contacts(Roster& roster, const TickContext& context) {
  for (Member& member : roster.members) {
    if (member.sight.seen() != 0)
      member.sight.sample(member.viewpoint(), context.players, context.terrain, context.now);
  }
}

void hear(Roster& roster, const TickContext& context, Seat player, Vec3 position, float distance) {
  const auto hears = [&](const Member& member) {
    const Vec3 line = member.position() - position;
    return member.active() && glm::dot(line, line) < squared(distance * member.type->hearing);
  };
  for (Pack& pack : roster.packs) {
    if (!is_preoccupied(pack, context, player) && std::ranges::any_of(roster.members_of(pack), hears)) {
      remember(pack, context, player, position, Knowledge::sound);
    }
  }
}

void notice_damage(Pack& pack, const TickContext& context, Seat attacker, Vec3 from) {
  pack.latest_attacker = attacker;
  if (!pack.target) pack.target = attacker;
  if (pack.target == attacker) pack.committed_until = context.now + context.tactics.commitment;
  if (!pack.engaged && (pack.target == attacker || context.now >= pack.committed_until)) {
    remember(pack, context, attacker, from, Knowledge::damage);
  }
}

bool knows_of(const Roster& roster, const Pack& pack, Seat player) {
  return pack.target == player || (pack.memory && pack.memory->seat == player) ||
         is_guided_to(pack, player) ||
         std::ranges::any_of(roster.members_of(pack),
                             [&](const Member& member) { return member.sight.sees(player); });
}

bool would_see(const Roster& roster, const Pack& pack, Vec3 point, const world::Terrain& terrain) {
  return std::ranges::any_of(roster.members_of(pack), [&](const Member& member) {
    return member.active() && look_at(point, member.viewpoint(), terrain) == Look::seen;
  });
}

void notice_alert(Pack& pack, const TickContext& context, Seat player, Vec3 position) {
  if (!is_preoccupied(pack, context, player)) remember(pack, context, player, position, Knowledge::sound);
}

void withdraw_player(Roster& roster, Seat player) {
  for (Pack& pack : roster.packs) {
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
    for (Member& member : roster.members_of(pack)) {
      member.sight.withdraw(player);
      if (was_target || was_remembered || was_guidance) member.drop_combat_plans();
      if (was_target || was_remembered) member.remedy.reset();
      if (!was_target) continue;
      member.grace_until = {};
      member.intent = Intent::advance;
    }
  }
}

void review_knowledge(Roster& roster, Pack& pack, const TickContext& context) {
  const std::span<const Member> members = roster.members_of(pack);
  if (!pack.engaged && is_decision_tick(context.now)) {
    if (pack.memory && (context.now >= pack.memory->until || is_explored(members, pack.memory->position))) {
      pack.memory.reset();
    }
    const auto in_grace = [&](const Member& member) {
      return member.alive && context.now < member.grace_until;
    };
    if (!pack.memory && context.now >= pack.committed_until && std::ranges::none_of(members, in_grace)) {
      pack.target.reset();
      pack.latest_attacker.reset();
    }
  }
  if (pack.orders == Orders::hunt) guide(pack, members, context);
}

}  // namespace packraid::pack
