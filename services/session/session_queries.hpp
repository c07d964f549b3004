#pragma once

#include "services/common/caller.hpp"
#include "services/session/guess_limit.hpp"
#include "services/session/rooms.hpp"
#include "wire/system_random.hpp"

namespace packraid::services {

constexpr std::size_t max_listed_for_a_player = 32;

/// The calls that find and list sessions. For the session loop alone.
class SessionQueries {
 public:
  explicit SessionQueries(const Rooms& rooms) : rooms_(rooms) {}

  Result<v1::CreateSessionReply> find_by_code(const v1::FindSessionByCodeRequest& request,
                                              const Caller& caller, Micros now);
  Result<v1::ListPlayerSessionsReply> list_for_player(const v1::ListPlayerSessionsRequest& request) const;
  Result<v1::ListLiveSessionsReply> list_live(const v1::ListLiveSessionsRequest& request) const;

 private:
  /// The number of the session that a page starts at.
  Result<std::uint64_t> read_page_token(const std::string& token) const;

  const Rooms& rooms_;
  GuessLimit guesses_;
  /// Sessions are numbered from 1 again after a restart, so a token names the process that gave it.
  const std::string page_token_prefix_ = wire::system_random_hex(4) + "-";
};

}  // namespace packraid::services
