#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "content/files/problems.hpp"
#include "sim/raid/game.hpp"

namespace packraid::content {

/// Reads `folder`/raids/offers.toml. A game with no such file has no offers of its own.
std::vector<raid::Offer> load_offers(const std::filesystem::path& folder, const raid::HideoutRules& hideout,
                                     Problems& problems);

/// Warns of each of the `offers` of the game in `folder` that unlocks a loadout not among `loadout_ids`.
void warn_of_unknown_loadouts(const std::filesystem::path& folder, std::span<const raid::Offer> offers,
                              std::span<const std::string> loadout_ids, Problems& problems);

}  // namespace packraid::content
