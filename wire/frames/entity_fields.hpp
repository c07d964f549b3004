#pragma once

#include "packraid/v1/session.pb.h"
#include "wire/frames/snapshot.hpp"

// What the writer and the reader of an entity's row agree on, beyond session.proto.
namespace packraid::wire {

static_assert(v1::Entity::Field_ARRAYSIZE == entity_field_count);
static_assert(v1::Entity::Intent_MAX == static_cast<int>(pack::Intent::cover_grace));
static_assert(v1::Entity::Action_MAX == static_cast<int>(pack::Action::climbing));

/// Of cues and of projectiles.
constexpr pack::AttackKind last_attack_kind = pack::AttackKind::shell;
static_assert(v1::Cue::Attack_MAX == static_cast<int>(last_attack_kind));

/// From one YAW to another the shorter way round: at least minus half a turn, and under half a turn.
inline std::int32_t turn_between(std::uint32_t from, std::uint32_t to) {
  constexpr std::int32_t half_turn = steps_per_turn / 2;
  return static_cast<std::int32_t>((to - from + half_turn) % steps_per_turn) - half_turn;
}

/// The YAW after a turn.
inline std::int32_t turned_by(std::uint32_t yaw, std::uint32_t turn) {
  return static_cast<std::int32_t>((yaw + turn) % steps_per_turn);
}

}  // namespace packraid::wire
