#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "content/sessions/party_rules.hpp"
#include "sim/core/result.hpp"
#include "sim/session/plan.hpp"

namespace packraid::content {

/// The mission that sessions/run.toml is.
constexpr std::string_view default_mission_id = "default";

struct MissionDifficulty {
  std::string id;
  std::string name;
  /// The mission at this difficulty as one setup, in which a client or a recording gets it. It is empty if
  /// nothing differs from the sessions folder.
  std::string setup;
  std::vector<session::PartyScale> party_scaling;
};

struct Mission {
  std::string id;
  std::string name;
  std::string description;
  bool backend_only = false;
  int min_players = 1;
  int max_players = 1;
  std::string reward_item;
  std::vector<MissionDifficulty> difficulties;  ///< Never empty.
  std::string default_difficulty;
  std::vector<LoadoutOption> loadouts;  ///< Its own. If there are none, those of party.toml apply.
};

// An empty id is the default's. Letter case does not matter.

/// Fails with MISSION_NOT_FOUND.
Result<const Mission*> find_mission(std::span<const Mission> missions, std::string_view id);
/// Fails with DIFFICULTY_NOT_FOUND.
Result<const MissionDifficulty*> find_difficulty(const Mission& mission, std::string_view id);

}  // namespace packraid::content
