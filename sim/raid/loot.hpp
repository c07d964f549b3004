#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "sim/core/random.hpp"
#include "sim/raid/game.hpp"

namespace packraid::raid {

// What a grant may give, and may bring a hideout to. Within these no total can overflow, nor lose digits in
// JavaScript.
constexpr std::int64_t max_granted_amount = 1'000'000'000;
constexpr std::int64_t max_held_amount = 1'000'000'000'000;
constexpr std::size_t max_held_kinds = 256;

std::int64_t amount_of(const Loot& loot, const std::string& item);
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
  /// Refuses loot from outside the game that has a bad name or is past the limits of a grant.
  Status check_grant(const Loot& loot) const;
  /// Moves as much of `items` (all, if empty) into the store as fits, and returns what moved.
  Result<Loot> claim(std::span<const std::string> items, std::int64_t capacity);
  /// Takes all of `loot` out of the store, or nothing.
  Status take(const Loot& loot);
};

}  // namespace packraid::raid
