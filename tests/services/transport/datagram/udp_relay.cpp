#include "tests/services/transport/datagram/udp_relay.hpp"

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace packraid::testing {

LoopbackSocket::LoopbackSocket(const char* ip) : descriptor_(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0)) {
  sockaddr_in address{AF_INET, 0, {inet_addr(ip)}};
  socklen_t size = sizeof address;
  if (descriptor_ < 0 || bind(descriptor_, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
      getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size) != 0)
    throw std::runtime_error("cannot bind a UDP socket");
  port_ = ntohs(address.sin_port);
}

LoopbackSocket::~LoopbackSocket() { close(descriptor_); }

void LoopbackSocket::send(std::string_view datagram, std::uint16_t to_port) const {
  const sockaddr_in to{AF_INET, htons(to_port), {htonl(INADDR_LOOPBACK)}};
  sendto(descriptor_, datagram.data(), datagram.size(), 0, reinterpret_cast<const sockaddr*>(&to), sizeof to);
}

std::optional<LoopbackSocket::Arrival> LoopbackSocket::receive() const {
  std::array<char, 4096> buffer;
  sockaddr_in from{};
  socklen_t from_size = sizeof from;
  const ssize_t size =
      recvfrom(descriptor_, buffer.data(), buffer.size(), 0, reinterpret_cast<sockaddr*>(&from), &from_size);
  if (size < 0) return std::nullopt;
  return Arrival{{buffer.data(), static_cast<std::size_t>(size)}, ntohs(from.sin_port)};
}

void UdpRelay::pump() {
  while (const auto arrival = front_.receive()) {
    client_port_ = arrival->from_port;
    sent_up.push_back(arrival->bytes);
    if (!passes_up || passes_up(arrival->bytes)) inject_up(arrival->bytes);
  }
  while (const auto arrival = back_->receive()) {
    sent_down.push_back(arrival->bytes);
    if (!passes_down || passes_down(arrival->bytes)) inject_down(arrival->bytes);
  }
}

}  // namespace packraid::testing
