#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wire/frames/snapshot.hpp"

namespace packraid::wire {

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
  std::vector<session::Door> doors;
  std::vector<session::GameEntity> game_entities;
  std::vector<session::FieldValue> fields;  ///< That this player is shown: by entity, and then by field.

  /// Null for a free seat.
  const session::Player* player(Seat seat) const;
  /// A declared field, by its index. Those of the session are `session::session_entity`'s.
  std::int32_t field(EntityId entity, std::size_t field) const;
};

View view_of(const Snapshot& snapshot);
/// Gives the player in that seat, if there is one, the exact state that only it is told.
void show_own_motion(View& view, Seat seat, const std::optional<movement::State>& motion,
                     const std::optional<session::OwnMovement>& movement = std::nullopt);

}  // namespace packraid::wire
