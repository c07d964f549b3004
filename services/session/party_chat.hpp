#pragma once

#include <deque>
#include <map>

#include "packraid/v1/session.pb.h"
#include "services/common/rate.hpp"
#include "services/session/roster.hpp"

namespace packraid::services {

/// The chat and pings of one session. They are never logged or recorded.
class PartyChat {
 public:
  PartyChat();

  /// Once a tick, also while the game is paused.
  void tick() { now_ += std::chrono::ceil<Rate::Time::duration>(Ticks(1)); }
  /// Takes a CHAT or a PING. Fails with BAD_TEXT, BAD_REQUEST or CHAT_TOO_FAST.
  Status post(const v1::SessionCommand& command, Seat seat, const Participant& sender);

  std::uint32_t last_number() const { return last_number_; }
  /// For a first frame: the latest lines of chat, up to this number.
  void write_history(std::uint32_t through, v1::Frame& frame) const;
  void write_since(std::uint32_t number, v1::Frame& frame) const;

 private:
  Status take_allowance(ParticipantId sender);

  Rate::Time now_;
  std::map<ParticipantId, Rate> player_rates_;  ///< Of those who have sent lately.
  Rate session_rate_;
  std::uint32_t last_number_ = 0;
  std::deque<v1::PartyMessage> recent_;
  std::deque<v1::PartyMessage> history_;  ///< With no pings, which mean nothing later.
};

}  // namespace packraid::services
