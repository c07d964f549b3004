#pragma once

#include <filesystem>

#include "content/files/problems.hpp"
#include "sim/raid/game.hpp"

namespace packraid::content {

/// Reads `folder`/raids/*.toml, and measures each target's route on the navmesh of `folder`/city/city.toml.
/// The game is of no use if that added errors to `problems`.
raid::GameRules load_raid_game(const std::filesystem::path& folder, Problems& problems);

/// The same without the city, so no target has a route or a distance.
raid::GameRules load_raid_rules(const std::filesystem::path& folder, Problems& problems);

}  // namespace packraid::content
