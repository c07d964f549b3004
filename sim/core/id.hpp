#pragma once

#include <compare>
#include <cstdint>

namespace packraid {

/// An identifier that cannot be mixed up with one of another kind: `using RaidId = Id<struct RaidTag>;`.
template <class Tag, class Value = std::uint64_t>
struct Id {
  Value value{};

  friend auto operator<=>(const Id&, const Id&) = default;
};

}  // namespace packraid
