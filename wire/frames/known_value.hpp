#pragma once

#include <cstdint>

namespace packraid::wire {

/// The value with this number, of an enum that ends with `last`. A number that this build does not know,
/// which a later server may send, reads as the enum's first value.
template <class Enum>
constexpr Enum known_value(std::int32_t number, Enum last) {
  return number >= 0 && number <= static_cast<std::int32_t>(last) ? static_cast<Enum>(number) : Enum{};
}

}  // namespace packraid::wire
