#pragma once

#include <initializer_list>
#include <string_view>

#include "sim/session/internal/state.hpp"

// Checks of what a game's rules pass to `GameControls`. `what` names the argument in the error.
namespace packraid::session {

/// The entity, if it exists and is of one of those kinds.
Result<EntityView> existing_entity(const SessionState& state, EntityId id,
                                   std::initializer_list<EntityKind> kinds);
Result<Player*> existing_player(SessionState& state, EntityId id);

Status check_point(std::string_view what, Vec3 point);
Status check_between(std::string_view what, double value, double low, double high);
Status check_distance(std::string_view what, float metres);
Status check_duration(std::string_view what, Ticks duration);
Status check_text(std::string_view what, std::string_view text, std::size_t max_bytes);
/// Fails with GAME_LIMIT if `count` leaves no room for one more.
Status check_room(std::string_view what, std::size_t count, std::size_t limit);
/// For a call that raises built-in cues, of which clients can take only so many.
Status check_cue_room(const SessionState& state);

}  // namespace packraid::session
