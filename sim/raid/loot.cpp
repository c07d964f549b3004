#include "sim/raid/loot.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::raid {
namespace {

void add(Loot& loot, const std::string& item, std::int64_t amount) {
  loot[item] += amount;
  if (loot[item] == 0) loot.erase(item);
}

std::int64_t room_in(const Loot& stored, std::int64_t capacity) {
  return std::max<std::int64_t>(0, capacity - total(stored));
}

}  // namespace

std::int64_t amount_of(const Loot& loot, const std::string& item) {
  const auto found = loot.find(item);
  return found == loot.end() ? 0 : found->second;
}

std::int64_t total(const Loot& loot) {
  std::int64_t sum = 0;
  for (const auto& [item, amount] : loot) sum += amount;
  return sum;
}

int roll_count(const Target& target, std::span<const Raccoon> crew, const LootRules& rules) {
  return target.rolls + sum_of(Stat::luck, crew) / rules.luck_per_roll;
}

std::int64_t hauled(int amount, std::span<const Raccoon> crew, const LootRules& rules) {
  std::int64_t strength = 0;
  for (const Raccoon& raccoon : crew) {
    if (raccoon.kind == Class::hauler) strength += raccoon.stats[Stat::strength];
  }
  return amount + amount * strength / rules.haul_scale;
}

Loot roll_loot(const Target& target, std::span<const Raccoon> crew, const LootRules& rules, Random& random) {
  Loot loot;
  if (target.drops.entries.empty()) return loot;
  for (int left = roll_count(target, crew, rules); left > 0; --left) {
    const Drop& drop = target.drops.entries[random.weighted(target.drops.weights)];
    const int amount = drop.least + static_cast<int>(random.below(drop.most - drop.least + 1));
    add(loot, drop.item, hauled(amount, crew, rules));
  }
  return loot;
}

Loot LootStore::deposit(const Loot& loot, std::int64_t capacity) {
  Loot overflow;
  std::int64_t room = room_in(stored, capacity);
  for (const auto& [item, amount] : loot) {
    const std::int64_t fits = std::min(amount, room);
    room -= fits;
    add(stored, item, fits);
    add(claimable, item, amount - fits);
    add(overflow, item, amount - fits);
  }
  return overflow;
}

Status LootStore::check_grant(const Loot& loot) const {
  Loot held = stored;
  for (const auto& [item, amount] : claimable) add(held, item, amount);
  const std::size_t kinds_before = held.size();
  for (const auto& [item, amount] : loot) {
    if (!is_name(item)) {
      return fail("BAD_LOOT", "the item {} must have 1 to {} bytes and no control characters",
                  in_quotes(item), max_name_bytes);
    }
    if (amount > max_granted_amount) {
      return fail("BAD_LOOT", "the amount of {} is {}; one grant gives at most {}", in_quotes(item), amount,
                  max_granted_amount);
    }
    held[item] += amount;
    if (held[item] > max_held_amount) {
      return fail("TOO_MUCH_LOOT", "the hideout would have {} of {}; the limit is {}", held[item],
                  in_quotes(item), max_held_amount);
    }
  }
  if (held.size() <= std::max(kinds_before, max_held_kinds)) return {};
  return fail("TOO_MUCH_LOOT", "the hideout would have {} kinds of item; the limit is {}", held.size(),
              max_held_kinds);
}

Result<Loot> LootStore::claim(std::span<const std::string> items, std::int64_t capacity) {
  std::vector<std::string> wanted(items.begin(), items.end());
  if (wanted.empty()) {
    for (const auto& [item, amount] : claimable) wanted.push_back(item);
  }
  for (const std::string& item : wanted) {
    if (!claimable.contains(item)) {
      return fail("NOT_CLAIMABLE", "no {} is waiting to be claimed", in_quotes(item));
    }
  }
  Loot moved;
  std::int64_t room = room_in(stored, capacity);
  for (const std::string& item : wanted) {
    const std::int64_t fits = std::min(amount_of(claimable, item), room);
    room -= fits;
    add(claimable, item, -fits);
    add(stored, item, fits);
    add(moved, item, fits);
  }
  return moved;
}

Status LootStore::take(const Loot& loot) {
  for (const auto& [item, amount] : loot) {
    if (amount_of(stored, item) < amount) {
      return fail("NOT_ENOUGH_LOOT", "the store holds {} of {}, not {}", amount_of(stored, item),
                  in_quotes(item), amount);
    }
  }
  for (const auto& [item, amount] : loot) add(stored, item, -amount);
  return {};
}

}  // namespace packraid::raid
