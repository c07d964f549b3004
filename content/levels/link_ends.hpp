#pragma once

#include <optional>
#include <string>

#include "content/levels/level_file.hpp"
#include "content/levels/solids.hpp"

namespace packraid::content {

struct LinkFault {
  bool at_start = false;  ///< Else it is at the end.
  std::string message;
};

/// Moves the link's ends onto the floor, and a ladder's to where the controller takes this player up it.
std::optional<LinkFault> fit_link(const Solids& solids, const world::AgentSize& player, WrittenLink& written);

/// Whether the controller takes the player from the ladder's foot to its top.
bool can_climb(const Solids& solids, const world::AgentSize& player, const world::Link& ladder);

/// Whether the level is baked for the agents of a game, or for one that takes links like this, and yet none
/// takes it.
bool is_never_taken(const world::Level& level, const world::Link& link);

/// Floor beside a ladder, between its ends, that a player can jump off to but that no path leads to.
std::optional<Vec3> floor_passed_by(const world::Terrain& terrain, const world::Link& ladder);

}  // namespace packraid::content
