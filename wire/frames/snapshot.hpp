#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "sim/core/rounding.hpp"
#include "sim/session/views.hpp"

namespace packraid::wire {

constexpr std::uint32_t protocol_version = 1;
constexpr std::size_t entity_field_count = 23;
using packraid::steps_per_turn;
using packraid::to_centimetres;

/// One entity in whole numbers, indexed by `v1::Entity::Field`.
struct EntityRow {
  std::uint32_t id = 0;
  std::array<std::int32_t, entity_field_count> fields{};

  friend bool operator==(const EntityRow&, const EntityRow&) = default;
};

/// What frames tell of a session at one tick. Server and client hold exactly the same numbers.
struct Snapshot {
  Ticks tick{};
  std::uint32_t epoch = 0;
  session::Phase phase{};
  std::uint32_t stage = 0;
  std::vector<EntityRow> entities;  ///< By ascending id.
  /// Those that the game declares and that are not 0, by entity and then by field. They are apart from the
  /// rows, which so stay cheap to copy and the same for every player. See game_fields.hpp.
  std::vector<session::FieldValue> fields;

  friend bool operator==(const Snapshot&, const Snapshot&) = default;
};

inline Vec3 from_centimetres(std::int32_t x, std::int32_t y, std::int32_t z) {
  return Vec3(x, y, z) / 100.0F;
}

}  // namespace packraid::wire
