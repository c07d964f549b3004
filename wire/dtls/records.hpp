#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "wire/frames/datagram.hpp"

// What the headers of DTLS records tell without a key, and so what anyone can forge.
namespace packraid::wire {

/// The most UDP payload that either end sends, in a handshake too.
constexpr std::size_t max_dtls_datagram_bytes = max_datagram_payload + dtls_overhead_bytes;
/// Another library's handshake may fill an Ethernet frame.
constexpr std::size_t max_received_datagram_bytes = 1472;

/// Whether it is one whole record of encrypted data, of a size that a lane carries.
bool is_data_record(std::string_view datagram);

/// The random bytes that tell one client's handshake from another's, if it starts with a ClientHello.
std::optional<std::string_view> client_hello_random(std::string_view datagram);

/// How many of its records are encrypted. Empty unless it is whole records of a handshake, or alerts.
std::optional<int> encrypted_handshake_records(std::string_view datagram);

}  // namespace packraid::wire
