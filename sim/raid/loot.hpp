#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "sim/core/random.hpp"
#include "sim/raid/game.hpp"

namespace packraid::raid {

/// Positive amounts, by item.
using Loot = std::map<std::string, std::int64_t>;

std::int64_t total(const Loot& loot);

int roll_count(const Target& target, std::span<const Raccoon> crew, const LootRules& rules);
/// One roll's amount, raised by the Strength of the crew's Haulers and rounded down.
std::int64_t hauled(int amount, std::span<const Raccoon> crew, const LootRules& rules);
Loot roll_loot(const Target& target, std::span<const Raccoon> crew, const LootRules& rules, Random& random);

/// A hideout's loot. The capacity is passed in because content can change it; lowering it removes nothing.
struct LootStore {
  Loot stored;
  Loot claimable;

  /// Stores what fits, in order of name. The rest becomes claimable, and is returned.
  Loot deposit(const Loot& loot, std::int64_t capacity);
  /// Moves as much of `items` (all, if empty) into the store as fits, and returns what moved.
  Result<Loot> claim(std::span<const std::string> items, std::int64_t capacity);
  /// Takes all of `loot` out of the store, or nothing.
  Status take(const Loot& loot);
};

}  // namespace packraid::raid
