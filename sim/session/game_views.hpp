#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "sim/core/entity.hpp"
#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"

// What a game's own rules add to what can be read of a session.
namespace packraid::session {

/// Holds the fields of the session as a whole. Only a session with rules of its own has it.
constexpr EntityId session_entity{max_seats + 1};

/// An entity of one of the game's own kinds.
struct GameEntity {
  EntityId id;
  std::size_t kind = 0;  ///< Among the declared kinds.
  Vec3 position{};
  Vec2 facing{0, 1};
  /// Who launched it or whom it belongs to, or 0. If that is a player, it is the owner.
  EntityId source;
  // Frames leave these out.
  Vec3 velocity{};
  float gravity = 0;
  std::optional<Ticks> flies_until;  ///< Empty for one that was placed.
};

/// One of an entity's declared fields. Those that are 0 are not listed.
struct FieldValue {
  EntityId entity;
  std::uint8_t field = 0;  ///< Among the declared fields.
  std::int32_t value = 0;

  friend bool operator==(const FieldValue&, const FieldValue&) = default;
};

/// What the players are to do, as the rules put it to them.
struct GameGoal {
  std::string id;
  std::string text;
  std::optional<Vec3> position;
  float radius = 0;  ///< Around the position.
  std::optional<Ticks> ends_at;

  friend bool operator==(const GameGoal&, const GameGoal&) = default;
};

/// A line that a script printed. It is no part of the state.
struct ScriptLine {
  std::string where;  ///< "scripts/main.lua:12"
  std::string text;
};

/// What a session's own rules have cost since it began. It is no part of the state.
struct RulesCost {
  std::chrono::nanoseconds time{};
  std::uint64_t instructions = 0;
  std::size_t memory_bytes = 0;  ///< In use now.
};

}  // namespace packraid::session
