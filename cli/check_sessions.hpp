#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "content/sessions/encounters.hpp"
#include "content/sessions/missions.hpp"
#include "content/sessions/party_file.hpp"

namespace packraid::cli {

/// As much as could be read.
struct CheckedSessions {
  content::EncounterSetups encounters;
  std::vector<content::Mission> missions;
  std::vector<content::LoadoutFile> loadout_files;  ///< That of the whole game first.
  std::size_t script_count = 0;
  /// By setup: the empty one, and each mission's. None after an error.
  std::map<std::string, std::string> content_hashes;
};

/// Checks the rules, scripts and levels of a game, lays out every stage of its missions and encounters, and
/// plays the first seconds of those that have scripts.
CheckedSessions check_sessions(const std::filesystem::path& folder, content::Problems& problems);

}  // namespace packraid::cli
