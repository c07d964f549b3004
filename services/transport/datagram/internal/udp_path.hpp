#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>

namespace packraid::services {

/// An IPv6 address, or an IPv4 address as IPv6 maps it.
using IpBytes = std::array<std::uint8_t, 16>;

constexpr std::size_t ipv4_offset = 12;
constexpr IpBytes mapped_ipv4_prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

inline bool is_ipv4(const IpBytes& ip) {
  return std::equal(ip.begin(), ip.begin() + ipv4_offset, mapped_ipv4_prefix.begin());
}

struct UdpAddress {
  IpBytes ip{};
  std::uint32_t scope = 0;  ///< The interface of a link-local address.
  std::uint32_t port = 0;

  std::string_view bytes() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }
  /// What shares the limits of one address: a subscriber gets a whole /64.
  IpBytes network() const {
    IpBytes prefix = ip;
    if (!is_ipv4(ip)) std::fill(prefix.begin() + 8, prefix.end(), 0);
    return prefix;
  }

  friend bool operator==(const UdpAddress&, const UdpAddress&) = default;

  struct Hash {
    std::size_t operator()(const UdpAddress& address) const {
      return std::hash<std::string_view>()(address.bytes());
    }
  };
};
static_assert(std::has_unique_object_representations_v<UdpAddress>);

struct UdpPath {
  UdpAddress client;
  IpBytes dialled{};  ///< Which of this machine's addresses. Known only to a socket that is bound to all.
};

struct Datagram {
  UdpPath path;
  std::string_view bytes;
};

}  // namespace packraid::services
