#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/session/game_rules.hpp"

// The state that a session keeps for a game's own rules.
namespace packraid::session {

/// An entity that has gone, until the rules have heard all that concerns it.
struct Remains {
  EntityView view;
  std::vector<FieldValue> fields;
};

/// What `Session::explain` says of an order, for as long as that has an effect.
struct OrderNote {
  std::string text;
  Ticks until{};
};

struct PackRecord {
  PackId id;
  std::string name;
  std::uint16_t contacts = 0;  ///< Of all its members, as the rules were last told.
  OrderNote note;
  OrderNote alert;
};

struct EnemyRecord {
  EntityId id;
  pack::Intent intent{};  ///< As the rules were last told.
  std::array<OrderNote, std::variant_size_v<decltype(pack::Order::what)>> notes;  ///< By the kind of order.
};

struct TrackedArea {
  GameArea area;
  std::vector<EntityId> inside;  ///< By id.
};

/// What the rules said of the thing that a player last reached for, in a press that is still held.
struct InteractionVerdict {
  std::optional<EntityId> target;
  bool allowed = false;
};

struct MovementChange {
  movement::Rules rules;
  Ticks notice{};
};

/// The part of a player's record that only a game with rules uses.
struct GameAvatar {
  bool announced = false;  ///< The rules know that it has its present seat.
  bool has_left = false;
  std::uint32_t buttons = 0;
  int bonus = 0;
  std::optional<InteractionVerdict> interaction;
  std::optional<MovementChange> queued_movement;
  std::vector<FieldValue> kept_fields;  ///< While it has no seat.
};

/// What lasts for one stage.
struct GameStage {
  Goal goal{};
  bool completed = false;
  std::vector<GameEntity> entities;  ///< By id.
  std::vector<GameGoal> goals;
  std::vector<TrackedArea> areas;
  std::vector<PackRecord> packs;     ///< By the pack's number.
  std::vector<EnemyRecord> enemies;  ///< By id. The dead go from it once a tick.
  EntityId newest_enemy;             ///< That has had a record.
};

/// What starts afresh in each tick.
struct GameTick {
  int cues = 0;
  int path_queries = 0;
  bool adjusting_damage = false;
  std::bitset<max_seats> placed;  ///< By seat.
};

/// Null unless the list, which is in the order of its ids, has that one.
template <class List>
auto* find_by_id(List& list, EntityId id) {
  const auto found = std::ranges::lower_bound(list, id, {}, [](const auto& one) { return one.id; });
  return found != list.end() && found->id == id ? &*found : nullptr;
}

struct GameState {
  std::unique_ptr<GameRules> rules;  ///< From when play begins, until a fault.
  std::optional<Error> fault;
  std::optional<bool> victory;  ///< That the rules have asked for.
  PackId last_pack;
  std::vector<FieldValue> fields;  ///< By entity, and then by field.
  std::vector<Remains> remains;
  GameStage stage;

  // Nothing in the simulation depends on these from one tick to the next.
  GameTick tick;
  std::vector<GameEvent> untold;
  std::vector<ScriptLine> lines;
  std::uint32_t goals_revision = 0;
  RulesCost earlier_cost;  ///< Of rules that are no more.
  std::vector<EntityId> found_ids;
  world::Path found_path;
};

}  // namespace packraid::session
