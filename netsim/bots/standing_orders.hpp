#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "netsim/scenario/goal.hpp"
#include "netsim/scenario/snapshot.hpp"

namespace packraid::netsim {

/// Whether an order applies, by a peer's latest frame. An empty one always does.
using Condition = std::function<bool(const Snapshot&)>;

/// Buttons to hold for a while.
struct Press {
  std::uint8_t buttons = 0;
  std::uint32_t game_buttons = 0;
  Ticks duration{};
  std::optional<Goal> facing;
};

struct RepeatedPress {
  Press press;
  Ticks pause{};  ///< From letting go to the next press.
  Condition condition;
  Ticks left{};  ///< Of the present press and the pause after it.
};

/// To go to the nearest fallen peer, or the nearest entity of a kind, whenever there is one.
struct Errand {
  Goal goal;
  Condition condition;
};

}  // namespace packraid::netsim
