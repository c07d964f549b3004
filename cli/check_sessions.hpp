#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "content/sessions/encounters.hpp"
#include "content/sessions/missions.hpp"
#include "content/sessions/party_rules.hpp"

namespace packraid::cli {

/// As much as could be read.
struct CheckedSessions {
  content::EncounterSetups encounters;
  std::vector<content::Mission> missions;
  content::PartyRules party;
  /// By setup: the empty one, and each mission's. None after an error.
  std::map<std::string, std::string> content_hashes;
};

/// Checks the rules and levels of a game, and lays out every stage of its missions and encounters.
CheckedSessions check_sessions(const std::filesystem::path& folder, content::Problems& problems);

}  // namespace packraid::cli
