#pragma once

#include "netsim/scenario/scenario.hpp"

namespace packraid::netsim {

struct ChosenMission {
  MissionChoice choice;
  std::string setup;  ///< Of the mission at that difficulty.
  std::vector<session::PartyScale> party_scaling;
  bool is_unknown = false;  ///< The table has an error that says so.

  /// Whether a party of this size meets enemies with other numbers than their own.
  bool scales_to(int peers) const;
};

/// Reads the keys `mission` and `difficulty`. Fails only if the missions in the folder `game` do not load.
Result<ChosenMission> read_mission_choice(const content::Table& root, const std::filesystem::path& game,
                                          const content::SessionContent& content);

/// Reads the key `loadouts`, each of which every case of the scenario must have.
void read_loadouts(const content::Table& root, const std::filesystem::path& game, Scenario& scenario,
                   content::Problems& problems);

}  // namespace packraid::netsim
