#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/raids/balance_crews.hpp"
#include "cli/raids/table.hpp"
#include "netsim/balance/trials.hpp"

// The tables of `packraid balance` that bots play for.
namespace packraid::cli {

struct PlayOptions {
  std::string content;
  std::vector<std::string> missions;  ///< Empty: all.
  std::string loadout;
  netsim::TrialSettings trials;
  bool csv = false;
};

/// A row for each mission, difficulty and size of party, after the headings.
Result<std::vector<Row>> mission_rows(const PlayOptions& options,
                                      const std::shared_ptr<content::GameLibrary>& library);

/// Likewise for each crew on site in each encounter that can be played live at one of the targets.
Result<std::vector<Row>> encounter_rows(const PlayOptions& options, content::GameLibrary& library,
                                        std::span<const raid::Target> targets, std::span<const Crew> crews);

}  // namespace packraid::cli
