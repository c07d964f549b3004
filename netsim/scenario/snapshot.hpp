#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/session/views.hpp"
#include "wire/frames/datagram.hpp"

namespace packraid::netsim {

/// The guidance that one member follows.
struct Guided {
  EntityId member;
  pack::Guidance guidance;
  Ticks since{};  ///< When it turned to this player.
};

/// A session at one tick: as a frame showed it to a peer, or as the server had it.
struct Snapshot {
  Ticks tick{};
  std::uint32_t epoch = 0;
  std::size_t stage = 0;
  session::Phase phase{};
  std::vector<session::Player> players;
  std::vector<pack::Enemy> enemies;
  std::vector<session::Cue> cues;  ///< Since the snapshot before.
  std::optional<session::Results> results;
  std::vector<session::Door> doors;
  std::vector<session::GameEntity> game_entities;
  std::vector<session::FieldValue> fields;  ///< By entity, and then by field.
  std::vector<session::GameGoal> goals;

  // Only a peer's frames have these.
  EntityId receiver;                     ///< The peer's own player.
  wire::Lane lane = wire::Lane::stream;  ///< That it was using.
  /// The earliest tick that any entity is shown at, if some were deferred. It is `Ticks::min()` if one is
  /// missing.
  std::optional<Ticks> oldest_deferred;

  // No frame has these.
  std::vector<Guided> guided;
  squad::Report squads;
  std::map<EntityId, int> flank_failures;
  std::map<EntityId, std::string> why;  ///< Of each member, in lower case.
  int queries_in_a_tick = 0;            ///< For paths.
  int queries_in_a_call = 0;            ///< The most that one member's turn took.

  const session::Player* player(EntityId id) const {
    const auto found = std::ranges::find(players, seat_of(id), &session::Player::seat);
    return found == players.end() ? nullptr : &*found;
  }
  const pack::Enemy* enemy(EntityId id) const {
    const auto found = std::ranges::lower_bound(enemies, id, {}, &pack::Enemy::id);
    return found == enemies.end() || found->id != id ? nullptr : &*found;
  }
  const session::Door* door(EntityId id) const {
    const auto found = std::ranges::find(doors, id, &session::Door::id);
    return found == doors.end() ? nullptr : &*found;
  }
  const session::GameEntity* game_entity(EntityId id) const {
    const auto found = std::ranges::lower_bound(game_entities, id, {}, &session::GameEntity::id);
    return found == game_entities.end() || found->id != id ? nullptr : &*found;
  }
  bool has(EntityId id) const {
    return player(id) != nullptr || enemy(id) != nullptr || door(id) != nullptr || game_entity(id) != nullptr;
  }
  /// The player who is shown the entity's fields that are for an owner alone, or 0.
  EntityId owner_of(EntityId id) const {
    const session::GameEntity* entity = game_entity(id);
    const EntityId owner = entity != nullptr ? entity->source : id;
    return seat_of(owner) ? owner : EntityId{};
  }
  std::int32_t field(EntityId id, std::size_t index) const {
    for (const session::FieldValue& one :
         std::ranges::equal_range(fields, id, {}, &session::FieldValue::entity)) {
      if (one.field == index) return one.value;
    }
    return 0;
  }
  const Guided* guidance(EntityId id) const {
    const auto found = std::ranges::find(guided, id, &Guided::member);
    return found == guided.end() ? nullptr : &*found;
  }
};

/// In the order of ticks.
using Trace = std::vector<Snapshot>;

inline EntityId entity_of_peer(int peer) { return entity_of(Seat{static_cast<std::uint8_t>(peer)}); }

}  // namespace packraid::netsim
