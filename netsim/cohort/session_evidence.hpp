#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "content/sessions/game_library.hpp"
#include "netsim/bots/player_bot.hpp"

namespace packraid::netsim {

/// When a step with a mark was done, as the peers knew it.
struct Mark {
  Ticks seen{};
  const Claim* awaited = nullptr;  ///< If it was a wait. The mark is then moved to when this came true.
  Ticks awaited_from{};
};

/// One session of a run, and all the evidence of it.
struct SessionEvidence {
  std::string label;  ///< The name of its case, if any.
  std::shared_ptr<const content::Game> game;
  std::string session_id;
  std::string ticket;
  bool is_backend_owned = false;  ///< No peer may end it.
  std::string hideout_id;         ///< With `raid_id`: whose encounter it is, if it is one.
  std::string raid_id;
  std::map<std::string, Mark> marks;  ///< With "end" only if the script got to the end of this session.
  std::vector<PeerLog> peers;
  /// If its host was killed: the last tick that the recording must have. Peers may have seen a few more.
  std::optional<Ticks> killed_after;
  std::string recording;  ///< Empty on a host that is not the cohort's own.

  bool may_lack(Ticks tick) const { return killed_after && tick > *killed_after; }
};

}  // namespace packraid::netsim
