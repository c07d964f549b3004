#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {

/// The item whose `id` is this in any letter case. `missing` opens the error: "the game has no loadout".
template <class Item>
Result<const Item*> find_by_id(std::span<const Item> items, std::string_view id, KnownReason reason,
                               std::string_view missing) {
  const std::string lowered = lower_case(id);
  std::vector<std::string> known;
  for (const Item& item : items) {
    if (item.id == lowered) return &item;
    known.push_back(item.id);
  }
  return fail(reason, "{} {}{}", missing, in_quotes(id), suggest(id, known));
}

}  // namespace packraid::content
