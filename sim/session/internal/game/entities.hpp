#pragma once

#include <optional>
#include <string_view>

#include "sim/session/internal/state.hpp"

// Entities of every kind as a game's rules see them, and the coming and going of the game's own.
namespace packraid::session {

std::string_view name_of(EntityKind kind);
/// Null unless the entity went in this tick or, if it is a player, just before it.
const Remains* find_remains(const SessionState& state, EntityId id);
/// See `GameControls::view`.
std::optional<EntityView> view_of_entity(const SessionState& state, EntityId id);

/// Call just before an entity goes, so that the rules can still read it. It does nothing in a game with none.
void keep_remains(SessionState& state, EntityId id);
/// For one that has gone already.
void keep_remains(SessionState& state, EntityView last);

/// Gives it an id. Fails with BAD_ARGUMENT or GAME_LIMIT.
Result<EntityId> add_game_entity(SessionState& state, GameEntity entity);
void remove_game_entity(SessionState& state, EntityId id);
/// The nearest that is interactive and that the player can touch.
std::optional<EntityId> game_entity_in_reach(const SessionState& state, const Player& player);

}  // namespace packraid::session
