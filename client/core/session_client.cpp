#include "client/core/session_client.hpp"

#include "wire/frames/play_messages.hpp"
#include "wire/system_random.hpp"

namespace packraid::client {

std::string new_secret() { return wire::system_random_hex(16); }

Pending<v1::CreateSessionReply> SessionClient::create_session(v1::CreateSessionRequest request) const {
  if (request.request_id().empty()) request.set_request_id(new_secret());
  return {channel_, wire::session_method("CreateSession"), request, policy_};
}

Pending<v1::CreateSessionReply> SessionClient::play_encounter(const std::string& hideout_id,
                                                              const std::string& raid_id,
                                                              int start_players) const {
  v1::PlayEncounterRequest request;
  request.set_request_id(new_secret());
  request.set_hideout_id(hideout_id);
  request.set_raid_id(raid_id);
  request.set_start_players(start_players);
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

}  // namespace packraid::client
