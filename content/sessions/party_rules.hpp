#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"
#include "sim/session/plan.hpp"
#include "sim/session/rules.hpp"

// What sessions/party.toml holds. Clients predict none of it, so it is no part of the content hash.
namespace packraid::content {

struct LoadoutOption {
  std::string id;
  std::string name;
  std::string description;
  bool locked = false;
  std::vector<std::string> weapons;  ///< Empty: all.
  int health_percent = 100;
  int shield_percent = 100;
  int damage_percent = 100;
};

/// What the raccoons on site add to each player's percentages in a live encounter.
struct CrewHelp {
  int on_site = 0;
  int health_percent = 0;
  int shield_percent = 0;
  int damage_percent = 0;
};

/// Speed, Stealth, Strength, Cunning and Luck, each summed over the raccoons on site.
using CrewStatSums = std::array<int, 5>;

/// One of the three percentages: `base`, and so much for each point of each stat, up to `max`.
struct CrewEffect {
  int base = 0;
  std::array<double, 5> per_point{};
  int max = 0;
};

struct CrewRules {
  CrewEffect health;
  CrewEffect shield;
  CrewEffect damage;
};

struct PartyRules {
  /// Never empty. The first is the default, and is not locked.
  std::vector<LoadoutOption> loadouts{{.id = "standard", .name = "Standard"}};
  CrewRules crew;
  std::vector<session::PartyScale> encounter_scaling;
};

/// `party` with a mission's or a setup's own loadouts in place of its, if there are any.
PartyRules with_loadouts(PartyRules party, const std::vector<LoadoutOption>& own);
/// An empty id is the default's. Letter case does not matter. Fails with LOADOUT_NOT_FOUND.
Result<const LoadoutOption*> find_loadout(const PartyRules& party, std::string_view id);
CrewHelp crew_help(const CrewRules& rules, int on_site, const CrewStatSums& sums);
/// What a player fights with in a session of these rules.
session::Loadout equip(const LoadoutOption& option, const CrewHelp& crew, const session::Rules& rules);

}  // namespace packraid::content
