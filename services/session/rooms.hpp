#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "content/sessions/game_library.hpp"
#include "services/session/room.hpp"
#include "services/session/session_host.hpp"

namespace packraid::services {

Status check_request_id(const std::string& request_id);
Status check_start_players(std::uint32_t start_players, const content::Game& game);

/// The sessions of one host. For its ticking thread alone.
class Rooms {
 public:
  struct Entry {
    v1::CreateSessionRequest request;
    v1::CreateSessionReply reply;
    std::shared_ptr<Room> room;
  };

  explicit Rooms(const HostSettings& settings) : settings_(settings) {}

  /// Opens a room for `game`, or finds the one that this request opened before.
  Result<Entry> open(const v1::CreateSessionRequest& request, const content::Game& game,
                     Purpose purpose = Purpose::run);
  /// Fails with TOO_MANY_SESSIONS unless one more fits beside `promised` that are about to open.
  Status check_space(std::size_t promised = 0) const;
  /// Fails with BAD_TICKET.
  Result<std::shared_ptr<Room>> find(const std::string& ticket) const;
  std::span<const Entry> all() const { return entries_; }
  /// Ticks every room, and forgets those that have closed.
  void tick();

 private:
  const HostSettings& settings_;
  std::vector<Entry> entries_;
};

}  // namespace packraid::services
