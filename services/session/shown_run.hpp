#pragma once

#include <cstdint>
#include <optional>

#include "packraid/v1/session.pb.h"
#include "services/session/roster.hpp"
#include "sim/core/result.hpp"
#include "sim/session/session.hpp"

namespace packraid::services {

/// Why the game is waiting for the ledger.
enum class Notice : std::uint8_t { none, ledger_unreachable, outcome_pending };

/// What players are told of a run. An encounter's phase is not the simulation's until the ledger has its
/// outcome.
struct ShownRun {
  session::Phase phase{};
  Seat owner;
  Notice notice{};
  /// Set while the tick that ended this stage is held back, until the ledger has it.
  std::optional<std::size_t> held_stage;
  std::uint32_t goals_revision = 0;  ///< The frame writer sets it.

  bool is_over() const { return phase != session::Phase::waiting && phase != session::Phase::playing; }
  friend bool operator==(const ShownRun&, const ShownRun&) = default;
};

v1::RunState run_state_of(const session::Session& session, const ShownRun& shown, const Roster& roster);
/// What a paused game answers to inputs.
Error ledger_unreachable();
/// Why a game does not yet show how a stage or a run ended.
Error awaiting_ledger();

}  // namespace packraid::services
