#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "content/sessions/game_library.hpp"

// Measures how hard a mission is, by having bots play it through a session host on the virtual link.
namespace packraid::netsim {

/// Bots are stuck once they have neither hurt an enemy nor reached a new stage for this long.
constexpr std::chrono::seconds max_time_without_progress{120};
constexpr std::chrono::minutes max_trial_time{15};

/// One party in one mission. An empty id is the default's.
struct Trial {
  std::shared_ptr<content::GameLibrary> library;
  std::string mission;
  std::string difficulty;
  std::string loadout;  ///< Of every player.
  int players = 1;
};

struct TrialSettings {
  int runs = 20;  ///< Of each trial.
  /// Run N of every trial has the same luck and the same bots, so that trials differ only in what they say.
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 goes by the cores. It changes no result.
};

/// How the runs of one trial ended.
struct TrialTally {
  int won = 0;
  int lost = 0;
  int stuck = 0;
  int out_of_time = 0;
  // Sums over the runs that were won or lost.
  double seconds = 0;
  double rewards = 0;  ///< To one player.

  int decided() const { return won + lost; }
  friend bool operator==(const TrialTally&, const TrialTally&) = default;
};

/// A tally for each trial, at the standard profile. Fails as CreateSession and joining do.
Result<std::vector<TrialTally>> play_trials(std::span<const Trial> trials, const TrialSettings& settings);

}  // namespace packraid::netsim
