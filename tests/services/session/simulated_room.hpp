#pragma once

#include <list>

#include "services/session/room.hpp"
#include "tests/services/session/simulated_host.hpp"

namespace packraid::testing {

/// The loadouts "standard", "scout" (half the health, the second weapon) and "tank" (locked, thrice the
/// health), with a server's times.
services::RoomRules party_room_rules();
v1::Guest invited(const std::string& player_id, const std::string& name = {},
                  const std::string& loadout = {});

/// One room with rules of the test's choosing, and real peers on a simulated clock.
class SimulatedRoom {
 public:
  explicit SimulatedRoom(services::RoomRules rules = party_room_rules(),
                         const std::string& setup = hunted_arena, int start_players = 0);

  void run_for(Ticks span);
  /// Long enough for a command to be answered.
  void settle() { run_for(Ticks(8)); }

  /// With the token of this player, or with none. The ticket and the content hash are filled in.
  Guest& join(const std::string& token_player, client::JoinOptions how = {});
  /// The reason that such a join ends with, or "admitted".
  std::string refusal(const std::string& token_player, const client::JoinOptions& how = {});
  /// Ends the guest's stream with no LEAVE.
  void drop(const Guest& guest);
  /// Sends a command as it is, on the stream that joined last, past the client library's own checks.
  void send_unchecked(const v1::SessionCommand& command);

  std::string recording;
  std::unique_ptr<services::Room> room;
  std::shared_ptr<services::Stream> last_stream;
  std::vector<v1::Frame> frames;  ///< All that were sent, to anyone.

 private:
  class Listener;

  std::string content_hash_;
  Micros clock_{};
  services::Router router_;
  std::vector<std::shared_ptr<SimulatedChannel>> channels_;
  std::list<Guest> guests_;
};

}  // namespace packraid::testing
