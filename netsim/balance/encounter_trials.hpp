#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "netsim/balance/trials.hpp"

namespace packraid::netsim {

/// A live encounter that one party plays with one crew on site.
struct EncounterTrial {
  std::string setup;
  content::CrewHelp crew;
  int players = 1;
};

/// The same fights as trials, in order. An encounter that is played live needs a ledger and takes no seed, so
/// each becomes a mission of a copy of the game in `folder`, with the encounters' party scaling and a loadout
/// that has its crew's help in it.
Result<std::vector<Trial>> as_trials(std::span<const EncounterTrial> encounters,
                                     const std::filesystem::path& folder, const content::PartyRules& party,
                                     const content::LoadoutOption& loadout);

}  // namespace packraid::netsim
