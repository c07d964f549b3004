#include "netsim/scenario/measures.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "netsim/scenario/movement_measures.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::netsim {
namespace {

using session::Cue;
using session::CueKind;
using session::Player;
using Value = std::optional<double>;

template <class T>
Value value_of(T value) {
  return static_cast<double>(value);
}

/// 0 for nobody, then the peers in order.
Value peer_word(std::optional<Seat> seat) { return seat ? seat->value + 1 : 0; }

std::vector<std::string> peer_words() {
  std::vector<std::string> words{"nobody"};
  for (int peer = 0; peer < max_peers; ++peer) words.push_back(peer_name(peer));
  return words;
}

// Members and peers

std::optional<Vec3> position_in(const Snapshot& snapshot, EntityId id) {
  if (const Player* player = snapshot.player(id)) return player->position;
  if (const pack::Enemy* enemy = snapshot.enemy(id)) return enemy->position;
  if (const session::GameEntity* entity = snapshot.game_entity(id)) return entity->position;
  return std::nullopt;
}

Value moved(const Sample& at) {
  if (at.before.epoch != at.now.epoch || at.before.stage != at.now.stage) return 0;
  const std::optional<Vec3> from = position_in(at.before, at.subject);
  const std::optional<Vec3> to = position_in(at.now, at.subject);
  return from && to ? flat_distance(*from, *to) : 0;
}

template <auto Field>
Value of_member(const Sample& at) {
  const pack::Enemy* enemy = at.now.enemy(at.subject);
  return enemy != nullptr ? value_of(enemy->*Field) : std::nullopt;
}

template <auto Field>
Value of_peer(const Sample& at) {
  const Player* player = at.now.player(at.subject);
  return player != nullptr ? value_of(player->*Field) : std::nullopt;
}

template <auto Field>
Value of_score(const Sample& at) {
  const Player* player = at.now.player(at.subject);
  return player != nullptr ? value_of(player->score.*Field) : std::nullopt;
}

template <auto Field>
Value of_session(const Sample& at) {
  return value_of(at.now.*Field);
}

Value health(const Sample& at) {
  return seat_of(at.subject) ? of_peer<&Player::health>(at) : of_member<&pack::Enemy::health>(at);
}

Value healed(const Sample& at) {
  if (at.before.epoch != at.now.epoch || at.before.stage != at.now.stage ||
      at.before.phase == session::Phase::waiting)
    return 0;
  const auto is_meant = [&](EntityId id) { return at.subject == EntityId{} || at.subject == id; };
  int gained = 0;
  for (const Player& now : at.now.players) {
    const Player* before = is_meant(entity_of(now.seat)) ? at.before.player(entity_of(now.seat)) : nullptr;
    if (before != nullptr && !before->down) gained += std::max(0, now.health - before->health);
  }
  for (const pack::Enemy& now : at.now.enemies) {
    const pack::Enemy* before = is_meant(now.id) ? at.before.enemy(now.id) : nullptr;
    if (before != nullptr) gained += std::max(0, now.health - before->health);
  }
  return gained;
}

Value spawns(const Sample& at) {
  return std::ranges::count_if(at.now.enemies, [&](const pack::Enemy& enemy) {
    return (at.subject == EntityId{} || at.subject == enemy.id) && at.before.enemy(enemy.id) == nullptr;
  });
}

template <auto Field>
Value of_door(const Sample& at) {
  const session::Door* door = at.now.door(at.subject);
  return door != nullptr ? value_of(door->*Field) : std::nullopt;
}

Value lane(const Sample& at) { return at.subject == at.now.receiver ? value_of(at.now.lane) : std::nullopt; }

Value target(const Sample& at) {
  const pack::Enemy* enemy = at.now.enemy(at.subject);
  return enemy != nullptr ? peer_word(enemy->target) : std::nullopt;
}

Value sees(const Sample& at) {
  const pack::Enemy* enemy = at.now.enemy(at.subject);
  return enemy != nullptr ? value_of((enemy->contacts & at.peers.bits) != 0) : std::nullopt;
}

Value distance(const Sample& at) {
  const pack::Enemy* enemy = at.now.enemy(at.subject);
  Value nearest;
  for (const Player& player : at.now.players) {
    if (enemy == nullptr || !at.peers.has(player.seat.value)) continue;
    nearest = std::min<double>(nearest.value_or(INFINITY), glm::distance(enemy->position, player.position));
  }
  return nearest;
}

/// Whether floor that the member fits on, and its links, lead to one of the peers. Cover and doors come and
/// go, and do not count.
Value can_reach(const Sample& at) {
  const pack::Enemy* enemy = at.now.enemy(at.subject);
  if (enemy == nullptr) return std::nullopt;
  const world::Terrain terrain(at.game.plan.stages.at(at.now.stage).level);
  const pack::EnemyType& type = at.game.rules.enemies.at(enemy->type);
  const std::optional<world::Agent> agent = terrain.level().agent_of(session::agent_size(type));
  const std::optional<world::NavPoint> feet = agent ? terrain.project(*agent, enemy->position) : std::nullopt;
  if (!agent || !feet) return 0;
  // A wider member cannot stand as near to a wall as a player can.
  const session::PlayerRules& rules = at.game.rules.player;
  // Nor does the controller keep a player to its navmesh.
  const float off_navmesh_m = rules.movement ? rules.radius : 0.1F;
  const world::Reach beside{off_navmesh_m + 2 * std::max(0.0F, type.radius - rules.radius), 1};
  return value_of(std::ranges::any_of(at.now.players, [&](const Player& player) {
    return at.peers.has(player.seat.value) &&
           terrain.project_reachable(*agent, *feet, player.position, beside);
  }));
}

Value flank_failures(const Sample& at) {
  const auto found = at.now.flank_failures.find(at.subject);
  return found != at.now.flank_failures.end() ? Value(found->second) : std::nullopt;
}

// Cues

template <CueKind Kind, EntityId Cue::* Part = &Cue::source>
Value count(const Sample& at) {
  return std::ranges::count_if(at.now.cues,
                               [&](const Cue& cue) { return cue.kind == Kind && takes_part(at, cue, Part); });
}

template <CueKind Kind, EntityId Cue::* Part>
Value amount(const Sample& at) {
  double sum = 0;
  for (const Cue& cue : at.now.cues) sum += cue.kind == Kind && takes_part(at, cue, Part) ? cue.amount : 0;
  return sum;
}

Value shots_in_flight(const Sample& at) {
  const auto is_shot = [&](const Cue& cue) {
    return cue.kind == CueKind::launch && cue.attack != pack::AttackKind::lunge &&
           takes_part(at, cue, &Cue::source);
  };
  return std::ranges::count_if(at.now.cues, is_shot) - *count<CueKind::impact>(at);
}

// Guidance

Value guided_to(const Sample& at) {
  if (at.now.enemy(at.subject) == nullptr) return std::nullopt;
  const Guided* guided = at.now.guidance(at.subject);
  return guided != nullptr ? peer_word(guided->guidance.seat) : 0;
}

Value guided_for(const Sample& at) {
  const Guided* guided = at.now.guidance(at.subject);
  return guided != nullptr ? Value(to_seconds(at.now.tick - guided->since)) : std::nullopt;
}

Value guidance_switches(const Sample& at) {
  const Guided* before = at.before.guidance(at.subject);
  const Guided* now = at.now.guidance(at.subject);
  return value_of(before != nullptr && now != nullptr && before->guidance.seat != now->guidance.seat);
}

Value guidance_error(const Sample& at) {
  const Guided* guided = at.now.guidance(at.subject);
  const Player* player = guided != nullptr ? at.now.player(entity_of(guided->guidance.seat)) : nullptr;
  return player != nullptr ? Value(flat_distance(guided->guidance.centre, player->position)) : std::nullopt;
}

Value guidance_off_grid(const Sample& at) {
  const Guided* guided = at.now.guidance(at.subject);
  if (guided == nullptr) return std::nullopt;
  const float cell = at.game.rules.tactics.guidance_cell;
  const Vec2 centre = flat(guided->guidance.centre);
  return glm::distance(centre, (glm::floor(centre / cell) + 0.5F) * cell);
}

// Squads, from the status call alone

Value catalog_pois(const Sample& at) {
  return std::ranges::count(at.now.squads.catalog, squad::Kind::poi, &squad::Objective::kind);
}

Value catalog_spread(const Sample& at) {
  if (at.now.squads.catalog.empty()) return 0;
  Vec2 low = flat(at.now.squads.catalog.front().position);
  Vec2 high = low;
  for (const squad::Objective& objective : at.now.squads.catalog) {
    low = glm::min(low, flat(objective.position));
    high = glm::max(high, flat(objective.position));
  }
  return glm::distance(low, high);
}

Value splinter(const Sample& at) {
  Value farthest;
  for (const squad::SquadStatus& squad : at.now.squads.squads) {
    for (const squad::MemberStatus& member : squad.members) {
      if (!squad.objective || !member.destination || member.returning) continue;
      farthest = std::max<double>(farthest.value_or(0),
                                  flat_distance(*member.destination, squad.objective->position));
    }
  }
  return farthest;
}

Value shared_objectives(const Sample& at) {
  std::vector<squad::ObjectiveId> taken;
  int shared = 0;
  for (const squad::SquadStatus& squad : at.now.squads.squads) {
    if (!squad.objective) continue;
    shared += std::ranges::find(taken, squad.objective->id) != taken.end() ? 1 : 0;
    taken.push_back(squad.objective->id);
  }
  return taken.size() > 1 ? Value(shared) : std::nullopt;
}

Value closed_on_objective(const Sample& at) {
  const std::optional<Vec3> from = position_in(at.before, at.subject);
  for (const squad::SquadStatus& squad : at.now.squads.squads) {
    const auto member = std::ranges::find(squad.members, at.subject, &squad::MemberStatus::id);
    if (!from || !squad.objective || member == squad.members.end()) continue;
    return flat_distance(*from, squad.objective->position) -
           flat_distance(member->position, squad.objective->position);
  }
  return 0;
}

Value corpse_objectives(const Sample& at) {
  return std::ranges::count_if(at.now.squads.squads,
                               [](const auto& squad) { return squad.corpse && squad.reachable; });
}

int items_in(const Snapshot& snapshot, EntityId id, int otherwise) {
  for (const squad::SquadStatus& squad : snapshot.squads.squads) {
    const auto member = std::ranges::find(squad.members, id, &squad::MemberStatus::id);
    if (member != squad.members.end()) return member->items;
  }
  return otherwise;
}

Value items_gained(const Sample& at) {
  const int now = items_in(at.now, at.subject, 0);
  return std::max(0, now - items_in(at.before, at.subject, now));
}

// The run

Value stages_cleared(const Sample& at) {
  return at.now.results ? Value(at.now.results->stages_cleared) : std::nullopt;
}

constexpr std::uint8_t about_entity = about_member | about_peer;
constexpr std::uint8_t about_any = about_entity | about_session;
constexpr bool server_only = true;

std::vector<Measure> list_measures() {
  using enum Measure::Kind;
  using enum Measure::Range;
  using enum CueKind;
  using pack::Enemy;
  return {
      {"seconds", about_any | about_game_entity | about_door, total,
       [](const Sample& at) -> Value { return to_seconds(at.now.tick - at.before.tick); }},
      {"moved", about_entity | about_game_entity, total, moved},
      {"health", about_entity, number, health},
      {"damage_dealt", about_any, total, amount<hit, &Cue::source>},
      {"damage_taken", about_any, total, amount<hit, &Cue::target>},
      {"healed", about_any, total, healed},

      {"intent", about_member, word, of_member<&Enemy::intent>, false, {"advance", "engage", "cover_grace"}},
      {"action",
       about_member,
       word,
       of_member<&Enemy::action>,
       false,
       {"none", "windup", "burst", "lunge", "stunned", "scripted", "disabled", "dropping", "leaping",
        "climbing"}},
      {"target", about_member, word, target, false, peer_words()},
      {"sees", about_member, flag, sees},
      {"distance", about_member, number, distance},
      {"can_reach", about_member, flag, can_reach},
      {"windups", about_member | about_session, total, count<windup>},
      {"cancels", about_member | about_session, total, count<cancel>},
      {"launches", about_member | about_session, total, count<launch>},
      {"strikes", about_member | about_session, total, count<strike>},
      {"impacts", about_member | about_session, total, count<impact>},
      {"shots_in_flight", about_member | about_session, total, shots_in_flight, false, {}, may_be_negative},
      {"stuns", about_member | about_session, total, count<stun, &Cue::target>},
      {"deaths", about_member | about_session, total, count<death, &Cue::target>},
      {"spawns", about_member | about_session, total, spawns},
      {"lootings", about_any, total, count<loot>},
      {"doors_opened", about_any, total, count<door_opened>},
      {"doors_shut", about_peer | about_session, total, count<door_shut>},
      {"falls_out", about_peer | about_session, total, count<fell_out, &Cue::target>},

      {"guided_to", about_member, word, guided_to, server_only, peer_words()},
      {"guided_for", about_member, number, guided_for, server_only, {}, may_be_unset},
      {"guidance_switches", about_member, total, guidance_switches, server_only},
      {"guidance_error", about_member, number, guidance_error, server_only, {}, may_be_unset},
      {"guidance_off_grid", about_member, number, guidance_off_grid, server_only, {}, may_be_unset},
      {"closed_on_objective", about_member, total, closed_on_objective, server_only, {}, may_be_negative},
      {"items_gained", about_member, total, items_gained, server_only},
      {"flank_failures", about_member, number, flank_failures, server_only},

      {"shield", about_peer, number, of_peer<&Player::shield>},
      {"down", about_peer, flag, of_peer<&Player::down>},
      {"connected", about_peer, flag, of_peer<&Player::connected>},
      {"lane", about_peer, word, lane, false, {"stream", "datagram"}},
      {"rewards", about_peer, number, of_score<&session::Score::rewards>},
      {"shots", about_peer | about_session, total, count<shot>},
      {"cores", about_peer | about_session, total, count<core>},
      {"revives", about_peer | about_session, total, count<revive, &Cue::target>},

      {"phase",
       about_session,
       word,
       of_session<&Snapshot::phase>,
       false,
       {"waiting", "playing", "victory", "defeat", "ended"}},
      {"epoch", about_session, number, of_session<&Snapshot::epoch>},
      {"stage", about_session, number, [](const Sample& at) { return value_of(at.now.stage + 1); }},
      {"players", about_session, number, [](const Sample& at) { return value_of(at.now.players.size()); }},
      {"enemies", about_session, number, [](const Sample& at) { return value_of(at.now.enemies.size()); }},
      {"stages_cleared", about_session, number, stages_cleared, false, {}, may_be_unset},
      {"queries_in_a_tick", about_session, number, of_session<&Snapshot::queries_in_a_tick>, server_only},
      {"queries_in_a_call", about_session, number, of_session<&Snapshot::queries_in_a_call>, server_only},
      {"catalog_pois", about_session, number, catalog_pois, server_only},
      {"catalog_spread", about_session, number, catalog_spread, server_only},
      {"splinter", about_session, number, splinter, server_only, {}, may_be_unset},
      {"shared_objectives", about_session, number, shared_objectives, server_only, {}, may_be_unset},
      {"corpse_objectives", about_session, number, corpse_objectives, server_only},
  };
}

}  // namespace

bool takes_part(const Sample& at, const Cue& cue, EntityId Cue::* part) {
  if (cue.tick < at.since) return false;
  if (at.subject == EntityId{}) return true;
  const std::optional<Seat> other = seat_of(part == &Cue::source ? cue.target : cue.source);
  return cue.*part == at.subject && (seat_of(at.subject) || !other || at.peers.has(other->value));
}

std::span<const Measure> all_measures() {
  static const std::vector<Measure> measures = [] {
    std::vector<Measure> all = list_measures();
    std::ranges::move(movement_measures(), std::back_inserter(all));
    all.push_back({"open", about_door, Measure::flag, of_door<&session::Door::open>});
    all.push_back({"locked", about_door, Measure::flag, of_door<&session::Door::locked>});
    return all;
  }();
  return measures;
}

}  // namespace packraid::netsim
