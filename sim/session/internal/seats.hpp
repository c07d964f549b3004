#pragma once

#include "sim/session/internal/state.hpp"

// Who sits where. A player has one record for the whole run, which goes with it from seat to seat.
namespace packraid::session {

/// See `Session::join`. With no loadout, a player keeps the one that it has, and a new one gets the default.
Status take_seat(SessionState& state, Seat seat, ParticipantId participant,
                 const std::optional<Loadout>& loadout = std::nullopt);

/// Disconnects the seat's player, if there is one.
void hold_seat(SessionState& state, Seat seat);

/// Disconnects the seat's player, if there is one, and moves its record to the leavers.
void free_seat(SessionState& state, Seat seat);

bool has_record(const SessionState& state, ParticipantId participant);

}  // namespace packraid::session
