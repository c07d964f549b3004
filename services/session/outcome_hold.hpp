#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/session/session.hpp"

namespace packraid::services {

/// Keeps the end of a run, both its phase and its cues, from the players until it is confirmed.
class OutcomeHold {
 public:
  /// A run that does not need confirming is shown as it is.
  explicit OutcomeHold(bool needs_confirming) : state_(needs_confirming ? State::undecided : State::shown) {}

  /// After each tick. Returns the cues that players may be sent, which are good until the next.
  std::span<const session::Cue> follow(const session::Session& session);
  /// Each shows from the next tick on.
  void confirm() { state_ = State::confirmed; }
  void cancel() { state_ = State::cancelled; }

  session::Phase shown_phase() const { return shown_phase_; }
  bool undecided() const { return state_ == State::undecided; }
  bool cancelled() const { return state_ == State::cancelled; }
  /// The run is over, and waits to be confirmed or cancelled.
  bool pending() const { return state_ == State::pending; }
  /// The run is over, and players have yet to be shown how.
  bool withheld() const { return pending() || state_ == State::confirmed; }
  bool shown_as_it_is() const { return state_ == State::shown; }

 private:
  enum class State : std::uint8_t { undecided, pending, confirmed, shown, cancelled };

  State state_;
  session::Phase shown_phase_{};
  std::vector<session::Cue> withheld_cues_;
};

}  // namespace packraid::services
