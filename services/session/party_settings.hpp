#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "content/sessions/party_rules.hpp"
#include "packraid/v1/session.pb.h"

namespace packraid::services {

/// Who may join one session, and with what. It is fixed when the session opens.
struct PartySettings {
  std::vector<v1::Guest> guests;  ///< Already checked. Empty: the ticket admits anyone.
  bool ready_up = false;
  std::string join_code;
  content::PartyRules rules;
  std::optional<content::CrewHelp> crew;  ///< Only in a live encounter.
  bool backend_owned = false;             ///< No player may reset or end it.
  std::string creator;  ///< The player who started it, if one did. No other player can kick it.
};

using LoadoutsCallback = std::function<void(const Result<std::vector<std::string>>& loadout_ids)>;
/// Asks the ledger which loadouts a player has bought. It calls back once, between two of the room's ticks.
using UnlockedLoadouts = std::function<void(const std::string& player_id, LoadoutsCallback)>;

}  // namespace packraid::services
