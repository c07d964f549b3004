#pragma once

#include <cstdint>
#include <string>

namespace packraid::netsim {

/// Peers are called A, B, C and so on, and sit in the seats in that order.
constexpr int max_peers = 8;

inline std::string peer_name(int peer) { return {static_cast<char>('A' + peer)}; }

/// For reports: "B (seat 1)". Scenarios go by the letter; the console, `replay` and the API by the seat.
inline std::string peer_and_seat(int peer) {
  return peer_name(peer) + " (seat " + std::to_string(peer) + ")";
}

struct PeerSet {
  std::uint16_t bits = 0xFFFF;

  bool has(int peer) const { return (bits >> peer & 1U) != 0; }
  /// Whether it names anyone in a cohort of this size.
  bool any_of_first(int count) const { return (bits & ((1U << count) - 1)) != 0; }
};

/// All but A.
constexpr PeerSet other_peers{0xFFFE};

}  // namespace packraid::netsim
