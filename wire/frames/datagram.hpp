#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "sim/core/time.hpp"
#include "sim/core/vec.hpp"

// What both ends of the datagram lane agree on. docs/datagrams.md has the format.
namespace packraid::wire {

/// The two ways in which frames and inputs travel.
enum class Lane : std::uint8_t { stream, datagram };

/// With the headers of DTLS, UDP and IPv6 it stays under 1,200 bytes, which every path carries whole.
constexpr std::size_t max_datagram_payload = 1100;
/// What a DTLS 1.2 record with AES-GCM adds: its header, nonce and tag.
constexpr std::size_t dtls_overhead_bytes = 37;
constexpr std::size_t datagram_secret_bytes = 16;

/// The first byte of a datagram. Each end passes over those that it does not know.
enum class DatagramKind : std::uint8_t {
  hello = 1,      ///< Up, with the offer's secret, until something comes down.
  keepalive = 2,  ///< Down, alone: the answer to a hello, and a sign of life while no frames come this way.
  inputs = 3,     ///< Up, with a `v1::DatagramInputs`.
  frame = 4,      ///< Down.
};

/// An entity that exists, and that a frame had no room for.
struct DeferredEntity {
  std::uint32_t id = 0;
  /// The tick that the snapshot shows it at. Empty if it is not in the snapshot, having never been described.
  std::optional<Ticks> as_of;
  Vec2 velocity{};  ///< Along X and Z, in metres a second, as far as it is known.

  friend bool operator==(const DeferredEntity&, const DeferredEntity&) = default;
};

}  // namespace packraid::wire
