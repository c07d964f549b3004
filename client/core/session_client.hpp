#pragma once

#include <cstdint>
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

  Pending<v1::ListMissionsReply> list_missions() const;
  /// An empty request id is given a new one, which retries keep.
  Pending<v1::CreateSessionReply> create_session(v1::CreateSessionRequest request = {}) const;
  /// Takes a raid's pending encounter into a session.
  Pending<v1::CreateSessionReply> play_encounter(const std::string& hideout_id, const std::string& raid_id,
                                                 int start_players = 0) const;
  Pending<v1::CreateSessionReply> play_encounter(v1::PlayEncounterRequest request) const;
  Pending<v1::SessionStatus> session_status(const std::string& ticket) const;
  Pending<v1::HostStatus> host_status() const;
  // A `StageDownload` makes these two for every stage, and keeps meshes by their hash.
  Pending<v1::StageInfo> stage_info(const std::string& ticket, std::uint32_t stage) const;
  Pending<v1::CollisionMeshPart> collision_mesh_part(const std::string& ticket, const std::string& hash,
                                                     std::uint32_t part) const;

  Pending<v1::CreateSessionReply> find_session_by_code(const std::string& join_code) const;
  Pending<v1::ListPlayerSessionsReply> list_player_sessions(const std::string& player_id) const;

  // For a backend.
  Pending<v1::ListLiveSessionsReply> list_live_sessions(
      const v1::ListLiveSessionsRequest& request = {}) const;
  Pending<v1::InspectSessionReply> inspect_session(const std::string& session_id) const;
  Pending<v1::KickPlayerReply> kick_player(v1::KickPlayerRequest request) const;
  Pending<v1::EndSessionReply> end_session(v1::EndSessionRequest request) const;

  Pending<v1::ReloadContentReply> reload_content() const;

 private:
  std::shared_ptr<Channel> channel_;
  RetryPolicy policy_;
};

}  // namespace packraid::client
