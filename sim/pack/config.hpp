#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/pack/rules.hpp"
#include "sim/squad/rules.hpp"
#include "sim/world/level.hpp"

namespace packraid::pack {

constexpr std::size_t max_types = 1024;

/// The values that the shipped game plays with, but for `answers_perches`, which is off.
Tactics default_tactics();
squad::Settings default_squad_settings();

/// No number here may be negative or over a million, no reach over 1,000 m and no span of time over
/// `max_duration`. These must be at least 1: a type's health; its shots (at most 32) and shot speed if it
/// shoots; its lunge speed if it lunges; both path budgets; and the guidance cell.
struct Config {
  std::vector<EnemyType> types;
  Tactics tactics = default_tactics();
  squad::Settings squads = default_squad_settings();  ///< Read only by packs that patrol.
  std::size_t expected_members = 0;  ///< Room is set aside for this many. More may be spawned.
};

/// The agent sizes that a level must be baked for, to hold these types.
std::vector<world::AgentSize> sizes_to_bake(std::span<const EnemyType> types);
world::AgentSize size_to_bake(const EnemyType& type);

}  // namespace packraid::pack
