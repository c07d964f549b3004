#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "content/sessions/game_library.hpp"
#include "services/session/loop_load.hpp"
#include "services/session/room.hpp"
#include "services/session/session_host.hpp"

namespace packraid::services {

Status check_id_size(std::string_view field, const std::string& id);
Error id_reused(const std::string& request_id);
Status check_start_players(std::uint32_t start_players, const content::Game& game);

/// The sessions of one host. For its ticking thread alone. A `player` is a token's subject, or empty for a
/// caller that is not a player.
class Rooms {
 public:
  struct Entry {
    v1::CreateSessionRequest request;
    v1::CreateSessionReply reply;
    std::shared_ptr<Room> room;
    std::string creator;
  };

  explicit Rooms(const HostSettings& settings) : settings_(settings) {}

  /// Opens a room for `game`, or finds the run that this request opened before. An encounter always gets a
  /// new room, or an old victory could win it.
  Result<Entry> open(const v1::CreateSessionRequest& request, const std::string& player,
                     const content::Game& game, Purpose purpose = Purpose::run);
  /// Whether one more fits beside `promised` that are about to open. Fails with SERVER_DRAINING,
  /// TOO_MANY_SESSIONS or HOST_BUSY.
  Status check_space(const std::string& player, std::size_t promised = 0) const;
  /// Good until the next `open` or `tick`. Fails with BAD_TICKET.
  Result<const Entry*> find(const std::string& ticket) const;
  std::span<const Entry> all() const { return entries_; }
  /// Ticks every room, and forgets those that have closed.
  void tick();
  void tick_took(Micros time);
  void drain() { draining_ = true; }
  HostTally tally() const;

 private:
  const HostSettings& settings_;
  std::vector<Entry> entries_;
  LoopLoad load_;
  bool draining_ = false;
};

}  // namespace packraid::services
