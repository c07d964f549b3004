#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace packraid::netsim {

/// One direction of one conversation. On the TUN device every packet goes from the near address to a far one.
struct Flow {
  std::uint32_t near = 0;
  std::uint32_t far = 0;
  std::uint8_t protocol = 0;
  std::uint16_t from_port = 0;
  std::uint16_t to_port = 0;

  Flow reversed() const { return {near, far, protocol, to_port, from_port}; }
  friend auto operator<=>(const Flow&, const Flow&) = default;
};

struct PacketHeader {
  Flow flow;
  bool opens_connection = false;
  bool is_reset = false;
  /// For TCP: the sequence number that the sender expects next.
  std::optional<std::uint32_t> acknowledges;
};

/// Empty for anything but IPv4.
std::optional<PacketHeader> read_header(std::string_view packet);

/// Turns a packet to a far address into one from it. Checksums are sums, so they stay valid.
void swap_addresses(std::string& packet);

/// Gives a UDP packet the ports of this flow.
void set_udp_ports(std::string& packet, const Flow& flow);

/// The TCP reset that ends the sending socket of a flow.
std::string reset_for(const Flow& flow, std::uint32_t expected_sequence);

}  // namespace packraid::netsim
