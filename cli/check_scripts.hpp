#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "content/sessions/game_library.hpp"
#include "content/sessions/script_folder.hpp"

namespace packraid::cli {

/// Reports the syntax errors of the scripts that are not `used`, and warns of each. While the game in
/// `folder` has errors, it warns only of those that no file names.
void check_unused_scripts(const std::filesystem::path& folder, const content::ScriptFolder& scripts,
                          const std::set<std::string>& used, content::Problems& problems);

/// Plays the first seconds of a scripted game with idle players, who take the `loadouts` in turn, and reports
/// a fault as an error. `content` is what the game was made of.
void try_scripts(const content::Game& game, const content::SessionContent& content,
                 std::span<const content::LoadoutOption> loadouts, std::string_view context,
                 content::Problems& problems);

}  // namespace packraid::cli
