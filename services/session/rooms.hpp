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
Error server_draining();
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

  /// The answer to a request for a run that has been made before, if it has.
  std::optional<Result<Entry>> find_repeated(const v1::CreateSessionRequest& request,
                                             const std::string& player) const;
  Result<Entry> open(const v1::CreateSessionRequest& request, const std::string& player,
                     const content::Game& game, Purpose purpose = Purpose::run);
  /// Whether one more fits beside `promised` that are about to open. Fails with TOO_MANY_SESSIONS or
  /// HOST_BUSY.
  Status check_space(const std::string& player, std::size_t promised = 0) const;
  /// Good until the next `open` or `tick`. Fails with BAD_TICKET.
  Result<const Entry*> find(const std::string& ticket) const;
  std::span<const Entry> all() const { return entries_; }
  /// Ticks every room, and forgets those that have closed.
  void tick();
  void tick_took(Micros time);
  bool any_needed() const;
  HostTally tally() const;

 private:
  const HostSettings& settings_;
  std::vector<Entry> entries_;
  LoopLoad load_;
};

}  // namespace packraid::services
