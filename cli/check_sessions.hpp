#pragma once

#include <filesystem>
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
};

/// Checks the rules and levels of a game, and lays out every stage of its missions and encounters.
CheckedSessions check_sessions(const std::filesystem::path& folder, content::Problems& problems);

}  // namespace packraid::cli
