#pragma once

#include "sim/session/internal/state.hpp"

// The part that a game's own rules have in the course of a run and of a tick. In a game with none, each of
// these does nothing.
namespace packraid::session {

/// Before the run's first stage opens.
void start_game_run(SessionState& state);
/// Once a stage is open, and before anything is told of it.
void open_game_stage(SessionState& state);
/// When play begins: starts the rules, and tells them who is there.
void begin_game_play(SessionState& state);
void announce_stage(SessionState& state);
/// Tells the rules that the stage is cleared, while they can still add to its rewards.
void announce_cleared_stage(SessionState& state);
/// All that is in the stage is about to go.
void close_game_stage(SessionState& state);
void announce_outcome(SessionState& state, bool victory);

/// The player is about to give up its seat, between two ticks.
void note_leaver(SessionState& state, const Player& player);

// In the order of a tick.
void begin_game_tick(SessionState& state);
void before_enemies(SessionState& state);
void after_enemies(SessionState& state);
void end_game_tick(SessionState& state);

}  // namespace packraid::session
