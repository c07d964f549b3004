#pragma once

#include "sim/session/internal/state.hpp"

// The course of a run: its start, its stages and its end.
namespace packraid::session {

/// A clean run in the next epoch, for the seats that are taken.
void start_run(SessionState& state);

/// A player with nothing to its name but its loadout, at its spawn.
void seat_afresh(SessionState& state, Player& player);

void begin_play_when_ready(SessionState& state);

/// Moves the party on when the stage's goal is met, and ends the run in victory or defeat.
void judge_run(SessionState& state);

/// Of a run that is not over yet, if it ended so now.
Results results_of(const SessionState& state, Phase outcome);

void finish_run(SessionState& state, Phase outcome);

}  // namespace packraid::session
