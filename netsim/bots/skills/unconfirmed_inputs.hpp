#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>

#include "sim/session/input.hpp"

namespace packraid::netsim {

/// From sending an input to receiving the frame that shows it.
struct InputLatency {
  Micros sent;
  Micros took;
};

/// The inputs that a bot has sent and that no frame has shown yet, oldest first.
class UnconfirmedInputs {
 public:
  /// Two seconds of them. With this many the link or the server has stalled, and more would only queue up
  /// there.
  static constexpr std::size_t limit = 60;

  void add(std::uint32_t sequence, Micros sent_at, const session::Input& input) {
    inputs_.push_back({sequence, sent_at, input.buttons, input.move != Vec2(), input.game_buttons});
  }

  /// Drops those up to a frame's `last_input`, and calls `on_confirmed` with the InputLatency of each.
  void confirm(std::uint32_t last_input, Micros received_at, auto on_confirmed) {
    for (; !inputs_.empty() && inputs_.front().sequence <= last_input; inputs_.pop_front())
      on_confirmed(InputLatency{inputs_.front().at, received_at - inputs_.front().at});
  }

  void clear() { inputs_.clear(); }

  std::size_t size() const { return inputs_.size(); }
  bool is_full() const { return size() >= limit; }
  bool any_moves() const { return std::ranges::any_of(inputs_, &Sent::moves); }
  bool any_presses(std::uint8_t button, std::uint32_t game_button = 0) const {
    return std::ranges::any_of(inputs_, [&](const Sent& sent) {
      return (sent.buttons & button) != 0 || (sent.game_buttons & game_button) != 0;
    });
  }

 private:
  struct Sent {
    std::uint32_t sequence;
    Micros at;
    std::uint8_t buttons;
    bool moves;
    std::uint32_t game_buttons;
  };

  std::deque<Sent> inputs_;
};

}  // namespace packraid::netsim
