#include "sim/pack/config.hpp"

#include <algorithm>
#include <chrono>

namespace packraid::pack {

Tactics default_tactics() {
  using std::chrono::seconds;
  return {.commitment = seconds(2),
          .memory = seconds(20),
          .flank_radius = 9,
          .flank_avoid = 3,
          .slot_spacing = 3,
          .flank_failures = 12,
          .queries_per_call = 2,
          .queries_per_tick = 8,
          .guidance_cell = 8,
          .guidance_refresh = seconds(1),
          .guidance_rotation = seconds(4),
          .guidance_patience = seconds(30),
          .formation_spacing = 1.8F,
          .straggler_distance = 5,
          .catch_up = 1.25F,
          .patrol_pace = 0.7F};
}

squad::Settings default_squad_settings() {
  using std::chrono::seconds;
  return {.objectives = true,
          .loot = true,
          .poi = true,
          .hold = true,
          .hunt = true,
          .leash = 45,
          .splinter = 25,
          .reach = 8,
          .hold_time = seconds(15),
          .timeout = seconds(120),
          .loot_aggressiveness = 0.5F};
}

world::AgentSize size_to_bake(const EnemyType& type) {
  const auto& [step_height, drop, leap, leap_height, climb_speed, opens_doors] = type.traversal;
  return {type.radius, type.height, step_height, drop, leap, leap_height, climb_speed > 0, opens_doors};
}

std::vector<world::AgentSize> sizes_to_bake(std::span<const EnemyType> types) {
  std::vector<world::AgentSize> sizes;
  for (const EnemyType& type : types) {
    const world::AgentSize size = size_to_bake(type);
    if (std::ranges::find(sizes, size) == sizes.end()) sizes.push_back(size);
  }
  return sizes;
}

}  // namespace packraid::pack
