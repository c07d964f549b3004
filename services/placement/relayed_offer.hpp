#pragma once

#include <optional>
#include <string>

namespace packraid::services {

/// Makes a host's `v1::ServerMessage` true for a player whose stream ends at a replica, which carries no
/// datagrams. An offer of the lane must then name the host's own address and port; one that has no address is
/// taken out. Empty if nothing is left to send.
std::optional<std::string> correct_datagram_offer(std::string message);

}  // namespace packraid::services
