#pragma once

#include <cstdint>
#include <string>

namespace packraid::netsim {

/// Peers are called A, B, C and so on, and sit in the seats in that order.
constexpr int most_peers = 8;

inline std::string peer_name(int peer) { return {static_cast<char>('A' + peer)}; }

struct PeerSet {
  std::uint16_t bits = 0xFFFF;

  bool has(int peer) const { return (bits >> peer & 1U) != 0; }
  /// Whether it names anyone in a cohort of this size.
  bool any_of_first(int count) const { return (bits & ((1U << count) - 1)) != 0; }
};

}  // namespace packraid::netsim
