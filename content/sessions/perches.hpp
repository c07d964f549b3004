#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/session/rules.hpp"
#include "sim/world/level.hpp"

namespace packraid::content {

constexpr std::size_t max_perches = 256;

enum class PerchKind : std::uint8_t { floor, cover, crawl_space };
std::string_view name_of(PerchKind kind);

/// Where a player can get to stand, and no enemy that strikes can get within reach.
struct Perch {
  PerchKind kind{};
  Vec3 position{};  ///< Near its middle.
  double area_m2 = 0;
  std::vector<std::string> unreachable_by;  ///< The enemy types that cannot get onto it.
  std::vector<std::string> shot_by;         ///< The ranged types that can get to a place with a shot at it.
};

/// The largest first. Enemies come from the level's pack spawns, and doors count as open. A game with no
/// enemy that moves and strikes has none. The level must be baked for `session::agent_sizes(rules)`.
std::vector<Perch> find_perches(const session::Rules& rules,
                                const std::shared_ptr<const world::Level>& level);

}  // namespace packraid::content
