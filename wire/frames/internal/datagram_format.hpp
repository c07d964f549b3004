#pragma once

#include <algorithm>
#include <array>

#include "wire/frames/datagram_frame.hpp"
#include "wire/frames/frame_delta.hpp"

// What the writer and the reader of datagram frames agree on.
namespace packraid::wire {

/// The Exp-Golomb order of each number in a frame.
namespace order_of {
constexpr int count = 0;
constexpr int tick = 12;
constexpr int baseline_age = 2;
constexpr int input = 10;
constexpr int cue_number = 10;
constexpr int cue_count = 2;
constexpr int id_gap = 4;
constexpr int field_gap = 2;
constexpr int field_change = 2;
/// ticks_ago, kind, source, target, amount, x_cm, y_cm, z_cm and attack.
constexpr std::array cue_fields{0, 3, 4, 4, 3, 8, 3, 8, 0};
}  // namespace order_of

using CueFields = std::array<std::int32_t, order_of::cue_fields.size()>;

/// Among an entity's other fields, the number of the first that a game declares.
constexpr std::uint32_t first_game_field = 64;
static_assert(entity_field_count <= first_game_field);

/// The orders of movement and of turning suit each frame, and are written in this many bits.
constexpr int bits_of_an_order = 3;
/// Of a speed: sixteenths.
constexpr int speed_scale = 16;

/// How far something goes at that speed.
inline std::int32_t distance_at(std::int32_t speed, Ticks time) {
  return static_cast<std::int32_t>(std::int64_t{speed} * time.count() / speed_scale);
}

/// Where the entity would be at `tick`, had it kept its speed.
inline std::int32_t expected_x(const TrackedEntity& entity, Ticks tick) {
  return wrapping_plus(entity.row.fields[v1::Entity::X], distance_at(entity.speed_x, tick - entity.as_of));
}
inline std::int32_t expected_z(const TrackedEntity& entity, Ticks tick) {
  return wrapping_plus(entity.row.fields[v1::Entity::Z], distance_at(entity.speed_z, tick - entity.as_of));
}

/// The entity once a frame of `tick`, which is later than `before.as_of`, has brought it to `row`.
inline TrackedEntity tracked_at(Ticks tick, const EntityRow& row, const TrackedEntity& before) {
  const auto speed = [&](v1::Entity::Field axis) {
    constexpr std::int32_t max_distance = 1 << 20;
    const std::int32_t went = wrapping_minus(row.fields[axis], before.row.fields[axis]);
    if (went == 0 || before.as_of == Ticks{}) return 0;
    return std::clamp(went, -max_distance, max_distance) * speed_scale / (tick - before.as_of).count();
  };
  return {row, tick, speed(v1::Entity::X), speed(v1::Entity::Z)};
}

}  // namespace packraid::wire
