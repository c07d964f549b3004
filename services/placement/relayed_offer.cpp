#include "services/placement/relayed_offer.hpp"

#include "packraid/v1/session.pb.h"

namespace packraid::services {
namespace {

/// Protobuf's tag for `ServerMessage.frame`. Nearly every message is one, and need not be parsed.
constexpr char server_frame_tag = 0x0A;

/// Returns whether the offer is of any use.
bool point_at_host(v1::DatagramOffer& offer) {
  offer.set_same_port_as_grpc(false);
  return !offer.host().empty();
}

}  // namespace

std::optional<std::string> correct_datagram_offer(std::string message) {
  if (message.starts_with(server_frame_tag)) return message;
  v1::ServerMessage parsed;
  if (!parsed.ParseFromString(message)) return message;
  if (parsed.has_datagram_offer() && !point_at_host(*parsed.mutable_datagram_offer())) return std::nullopt;
  if (parsed.welcome().has_datagram_offer()) {
    v1::Welcome& welcome = *parsed.mutable_welcome();
    if (!point_at_host(*welcome.mutable_datagram_offer())) welcome.clear_datagram_offer();
  }
  return parsed.SerializeAsString();
}

}  // namespace packraid::services
