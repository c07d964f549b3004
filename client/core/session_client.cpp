#include "client/core/session_client.hpp"

#include "wire/frames/play_messages.hpp"
#include "wire/system_random.hpp"

namespace packraid::client {

std::string new_secret() { return wire::system_random_hex(16); }

Pending<v1::ListMissionsReply> SessionClient::list_missions() const {
  return {channel_, wire::session_method("ListMissions"), v1::ListMissionsRequest(), policy_};
}

Pending<v1::CreateSessionReply> SessionClient::create_session(v1::CreateSessionRequest request) const {
  if (request.request_id().empty()) request.set_request_id(new_secret());
  return {channel_, wire::session_method("CreateSession"), request, policy_};
}

Pending<v1::CreateSessionReply> SessionClient::play_encounter(const std::string& hideout_id,
                                                              const std::string& raid_id,
                                                              int start_players) const {
  v1::PlayEncounterRequest request;
  request.set_hideout_id(hideout_id);
  request.set_raid_id(raid_id);
  request.set_start_players(start_players);
  return play_encounter(std::move(request));
}

Pending<v1::CreateSessionReply> SessionClient::play_encounter(v1::PlayEncounterRequest request) const {
  if (request.request_id().empty()) request.set_request_id(new_secret());
  return {channel_, wire::session_method("PlayEncounter"), request, policy_};
}

Pending<v1::SessionStatus> SessionClient::session_status(const std::string& ticket) const {
  v1::GetSessionStatusRequest request;
  request.set_ticket(ticket);
  return {channel_, wire::session_method("GetSessionStatus"), request, policy_};
}

Pending<v1::HostStatus> SessionClient::host_status() const {
  return {channel_, wire::session_method("GetHostStatus"), v1::GetHostStatusRequest(), policy_};
}

Pending<v1::StageInfo> SessionClient::stage_info(const std::string& ticket, std::uint32_t stage) const {
  v1::GetStageInfoRequest request;
  request.set_ticket(ticket);
  request.set_stage(stage);
  return {channel_, wire::session_method("GetStageInfo"), request, policy_};
}

Pending<v1::CollisionMeshPart> SessionClient::collision_mesh_part(const std::string& ticket,
                                                                  const std::string& hash,
                                                                  std::uint32_t part) const {
  v1::GetCollisionMeshRequest request;
  request.set_ticket(ticket);
  request.set_hash(hash);
  request.set_part(part);
  return {channel_, wire::session_method("GetCollisionMesh"), request, policy_};
}

Pending<v1::CreateSessionReply> SessionClient::find_session_by_code(const std::string& join_code) const {
  v1::FindSessionByCodeRequest request;
  request.set_join_code(join_code);
  return {channel_, wire::session_method("FindSessionByCode"), request, policy_};
}

Pending<v1::ListPlayerSessionsReply> SessionClient::list_player_sessions(const std::string& player_id) const {
  v1::ListPlayerSessionsRequest request;
  request.set_player_id(player_id);
  return {channel_, wire::session_method("ListPlayerSessions"), request, policy_};
}

Pending<v1::ListLiveSessionsReply> SessionClient::list_live_sessions(
    const v1::ListLiveSessionsRequest& request) const {
  return {channel_, wire::session_method("ListLiveSessions"), request, policy_};
}

Pending<v1::InspectSessionReply> SessionClient::inspect_session(const std::string& session_id) const {
  v1::InspectSessionRequest request;
  request.set_session_id(session_id);
  return {channel_, wire::session_method("InspectSession"), request, policy_};
}

Pending<v1::KickPlayerReply> SessionClient::kick_player(v1::KickPlayerRequest request) const {
  if (request.request_id().empty()) request.set_request_id(new_secret());
  return {channel_, wire::session_method("KickPlayer"), request, policy_};
}

Pending<v1::EndSessionReply> SessionClient::end_session(v1::EndSessionRequest request) const {
  if (request.request_id().empty()) request.set_request_id(new_secret());
  return {channel_, wire::session_method("EndSession"), request, policy_};
}

Pending<v1::ReloadContentReply> SessionClient::reload_content() const {
  return {channel_, wire::session_method("ReloadSessionContent"), v1::ReloadContentRequest(), policy_};
}

}  // namespace packraid::client
