#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/raid/loot.hpp"

namespace packraid::raid {

/// What a hideout keeps of the offers that it has bought.
struct Purchases {
  std::int64_t extra_capacity = 0;
  std::set<std::string> loadout_ids;
  std::map<std::string, int> times;  ///< By offer.
  std::optional<RaccoonId> stray;    ///< The latest that it took in.
};

/// A player's raccoons and loot. A change that is refused leaves it as it was.
struct Hideout {
  std::vector<Raccoon> raccoons;  ///< In order of id.
  LootStore store;
  Purchases purchases;

  std::int64_t store_capacity(const HideoutRules& rules) const {
    return rules.store_capacity + purchases.extra_capacity;
  }

  Result<Raccoon*> find(RaccoonId id);
  Result<Raccoon*> find_idle(RaccoonId id);

  Status check_room_for(std::ptrdiff_t recruits, const HideoutRules& rules) const;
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
