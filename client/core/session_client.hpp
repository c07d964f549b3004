#pragma once

#include <memory>
#include <string>
#include <utility>

#include "client/core/peer.hpp"
#include "client/core/pending.hpp"
#include "packraid/v1/session.pb.h"

namespace packraid::client {

/// 128 random bits, as text.
std::string new_secret();

/// The calls of packraid.v1.SessionService. To play, make a `Peer`. Use it from the channel's thread.
class SessionClient {
 public:
  explicit SessionClient(std::shared_ptr<Channel> channel, RetryPolicy policy = {})
      : channel_(std::move(channel)), policy_(policy) {}

  /// An empty request id is given a new one, which retries keep.
  Pending<v1::CreateSessionReply> create_session(v1::CreateSessionRequest request = {}) const;
  /// Takes a raid's pending encounter into a session.
  Pending<v1::CreateSessionReply> play_encounter(const std::string& hideout_id, const std::string& raid_id,
                                                 int start_players = 0) const;
  Pending<v1::SessionStatus> session_status(const std::string& ticket) const;
  Pending<v1::HostStatus> host_status() const;

 private:
  std::shared_ptr<Channel> channel_;
  RetryPolicy policy_;
};

}  // namespace packraid::client
