#pragma once

#include "sim/session/game.hpp"

// Who sits where. A player has one record for the whole run, which goes with it from seat to seat.
namespace packraid::session {

/// See `Session::join`.
Status take_seat(Game& game, Seat seat, ParticipantId participant);

/// Disconnects the seat's player, if there is one.
void hold_seat(Game& game, Seat seat);

/// Disconnects the seat's player, if there is one, and moves its record to the leavers.
void free_seat(Game& game, Seat seat);

bool has_record(const Game& game, ParticipantId participant);

}  // namespace packraid::session
