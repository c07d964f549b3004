#pragma once

#include <string>
#include <vector>

#include "sim/raid/forecast.hpp"

// The crews that `packraid balance` compares.
namespace packraid::cli {

struct Crew {
  std::string label;
  std::vector<raid::Raccoon> members;
  std::vector<raid::Raccoon> backup;  ///< Sent as soon as an encounter opens.
};

/// Each text is members joined by commas: starters' names, or CLASS/SPEED/STEALTH/STRENGTH/CUNNING/LUCK.
/// Fails with BAD_CREW.
Result<std::vector<Crew>> parse_crews(const std::vector<std::string>& texts, const raid::GameRules& game);
/// The starters of each class, one of each class, and as many as may go. Then those last once trained, and
/// with recruits as backup, if the game offers training and recruits.
std::vector<Crew> usual_raid_crews(const raid::GameRules& game);
/// The two weakest starters, all that may go, and those once trained.
std::vector<Crew> usual_crews_on_site(const raid::GameRules& game);

}  // namespace packraid::cli
