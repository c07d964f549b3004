#pragma once

#include <cstdint>
#include <optional>

#include "sim/core/id.hpp"

namespace packraid {

/// A player's place in a session, from 0.
using Seat = Id<struct SeatTag, std::uint8_t>;
constexpr int max_seats = 16;

/// One distinct player of a session, whichever seat it takes. From 1; 0 is a player of unknown identity.
using ParticipantId = Id<struct ParticipantTag, std::uint32_t>;

/// Anything in a session. 0 is nothing, 1 to `max_seats` are the players, and no other is used twice in a
/// run.
using EntityId = Id<struct EntityTag, std::uint32_t>;

constexpr EntityId entity_of(Seat seat) { return {seat.value + 1U}; }

constexpr std::optional<Seat> seat_of(EntityId entity) {
  if (entity.value == 0 || entity.value > max_seats) return std::nullopt;
  return Seat{static_cast<std::uint8_t>(entity.value - 1)};
}

/// Hands out the ids of everything but players.
class EntityIds {
 public:
  EntityId next() { return {++last_}; }
  EntityId last() const { return {last_}; }

 private:
  std::uint32_t last_ = max_seats;
};

// The name that release 0.1.0 used.
constexpr auto most_seats = max_seats;

}  // namespace packraid
