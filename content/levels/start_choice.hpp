#pragma once

#include <optional>
#include <string>

#include "content/levels/islands.hpp"

namespace packraid::content {

/// Where a level with no markers is played.
struct StartChoice {
  IslandSet region;
  bool is_largest = true;  ///< It is simply the largest floor that is no bare roof.
  /// A warning that names the other candidates, if one of them may be meant.
  std::optional<std::string> doubt;
};

/// Chooses among the floor within `played`. The agent must have some floor.
StartChoice choose_start(const Islands& islands, const world::Bounds& played);

}  // namespace packraid::content
