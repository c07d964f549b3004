#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/session/views.hpp"

namespace packraid::session {
class Session;
}

namespace packraid::wire {

constexpr std::uint32_t protocol_version = 1;
constexpr std::size_t entity_field_count = 23;
constexpr std::int32_t steps_per_turn = 1024;

/// One entity in whole numbers, indexed by `v1::Entity::Field`.
struct EntityRow {
  std::uint32_t id = 0;
  std::array<std::int32_t, entity_field_count> fields{};

  friend bool operator==(const EntityRow&, const EntityRow&) = default;
};

/// What frames tell of a session at one tick. Server and client hold exactly the same numbers.
struct Snapshot {
  Ticks tick{};
  std::uint32_t epoch = 0;
  session::Phase phase{};
  std::uint32_t stage = 0;
  std::vector<EntityRow> entities;  ///< By ascending id.

  friend bool operator==(const Snapshot&, const Snapshot&) = default;
};

Snapshot snapshot_of(const session::Session& session);

/// A snapshot in the game's own terms, right to a centimetre and a third of a degree. What frames leave out
/// (a projectile's velocity, most of a score) is zero.
struct View {
  Ticks tick{};
  std::uint32_t epoch = 0;
  session::Phase phase{};
  std::uint32_t stage = 0;
  std::vector<session::Player> players;
  std::vector<pack::Enemy> enemies;
  std::vector<pack::Projectile> projectiles;
  std::vector<session::Cover> cover;
  std::vector<squad::Stash> stashes;
  std::optional<Vec3> core;

  /// Null for a free seat.
  const session::Player* player(Seat seat) const;
};

View view_of(const Snapshot& snapshot);

std::int32_t to_centimetres(float metres);
Vec3 from_centimetres(std::int32_t x, std::int32_t y, std::int32_t z);

}  // namespace packraid::wire
