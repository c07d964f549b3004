#pragma once

#include "sim/session/internal/state.hpp"

// Every call that a session makes to a game's own rules. In a game with none, each does nothing or agrees.
// The rules may do anything that `GameControls` can, so a caller looks again at what it had found before.
namespace packraid::session {

/// Starts the rules of a run whose play begins.
void start_rules(SessionState& state);
/// Lets go of the rules, and keeps what they have cost.
void stop_rules(GameState& game);
RulesCost cost_of(const GameState& game);

inline bool are_rules_running(const SessionState& state) {
  return state.game && state.game->rules && !state.game->fault && state.phase == Phase::playing;
}

/// Keeps an event for `tell_rules`.
template <class Event>
void post_event(SessionState& state, Event event) {
  if (are_rules_running(state)) state.game->untold.emplace_back(std::move(event));
}
/// Tells the rules all that has been posted, and all that they cause in turn.
void tell_rules(SessionState& state);

/// The player's buttons, as in `EntityView`, are now these.
void report_buttons(SessionState& state, const Player& player, std::uint32_t buttons);
bool rules_allow_shot(SessionState& state, const Player& player);
bool rules_allow_interaction(SessionState& state, const Player& player, std::optional<EntityId> target);
/// From 0 up.
int adjusted_damage(SessionState& state, const Hit& hit);

}  // namespace packraid::session
