#pragma once

#include "sim/session/game.hpp"

// The course of a run: its start, its stages and its end.
namespace packraid::session {

/// A clean run in the next epoch, for the seats that are taken.
void start_run(Game& game);

/// A player with nothing to its name, at its spawn.
void seat_afresh(Game& game, Player& player);

void begin_play_when_ready(Game& game);

/// Moves the party on when the stage's goal is met, and ends the run in victory or defeat.
void judge_run(Game& game);

void finish_run(Game& game, Phase outcome);

}  // namespace packraid::session
