#pragma once

#include <stdexcept>
#include <string>

#include "packraid/v1/raid.pb.h"
#include "sim/raid/loot.hpp"

// What the auditors share.
namespace packraid::testing {

inline void require(bool kept, const char* broken, const std::string& subject = {}) {
  if (!kept) throw std::runtime_error(std::string(broken) + " " + subject);
}

template <class Stacks>
void add(raid::Loot& loot, const Stacks& stacks, int sign) {
  for (const v1::LootStack& stack : stacks) {
    loot[stack.item()] += sign * stack.amount();
    if (loot[stack.item()] == 0) loot.erase(stack.item());
  }
}

template <class Stacks>
raid::Loot sum_of_stacks(const Stacks& stacks) {
  raid::Loot loot;
  add(loot, stacks, +1);
  return loot;
}

}  // namespace packraid::testing
