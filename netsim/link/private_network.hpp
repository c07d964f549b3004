#pragma once

#include <string>

#include "netsim/link/descriptor.hpp"
#include "sim/core/result.hpp"

namespace packraid::netsim {

/// Servers bind this address. It and the far ones exist only inside the private network.
inline constexpr const char* near_address = "10.77.0.1";
constexpr int first_far_host = 2;
constexpr int max_far_addresses = 250;

/// What a peer dials to reach the near address over its own path.
std::string far_address(int peer);

/// Moves this process, which must have no other thread yet, into a new network namespace that holds only
/// loopback and one TUN device. Returns that device. Without privileges it makes a user namespace first.
Result<Descriptor> enter_private_network();

/// Whether this process is inside such a network, where nothing outside can reach any address.
bool in_private_network();

}  // namespace packraid::netsim
