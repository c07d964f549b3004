#pragma once

#include <span>
#include <vector>

#include "sim/raid/loot.hpp"

namespace packraid::raid {

/// A player's raccoons and loot. A change that is refused leaves it as it was.
struct Hideout {
  std::vector<Raccoon> raccoons;  ///< In order of id.
  LootStore store;

  Result<Raccoon*> find(RaccoonId id);

  /// `recruits` have their ids, which are higher than any here.
  Status add(std::span<const Raccoon> recruits, const HideoutRules& rules);
  Result<Raccoon> dismiss(RaccoonId id);
  /// Removes the dead and the dismissed, and returns them.
  std::vector<Raccoon> remove_departed();

  /// Marks a group of idle raccoons as out on `raid`, and returns copies of them in the order given.
  Result<std::vector<Raccoon>> send_out(std::span<const RaccoonId> ids, RaidId raid);
  /// Makes the survivors of a group idle.
  void welcome_home(std::span<const Raccoon> group);
  std::vector<Raccoon> free_captured();
};

}  // namespace packraid::raid
