#pragma once

#include <string>

#include "sim/session/internal/state.hpp"

// What a game's rules are told of packs, and how they spawn them.
namespace packraid::session {

/// Gives the pack that now has this number an id of its own.
PackId record_pack(SessionState& state, std::size_t number, const std::string& name);
/// Fails with NO_SUCH_ENTITY.
Result<std::size_t> number_of_pack(const SessionState& state, PackId pack);

/// Posts each living enemy that the rules have not heard of.
void announce_new_enemies(SessionState& state);
/// Posts what has changed since the last call, and brings `SessionState::enemies` up to date.
void announce_contacts_and_intents(SessionState& state);

/// Fails with NO_CONTACT unless the enemy could itself start an attack on that seat.
Status check_contact(const EntityView& enemy, Seat seat);

}  // namespace packraid::session
