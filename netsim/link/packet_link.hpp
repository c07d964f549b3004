#pragma once

#include <memory>

#include "netsim/link/link.hpp"
#include "netsim/link/private_network.hpp"

namespace packraid::netsim {

/// Enters a private network (so: before any thread starts), and from then on delays and drops the IP packets
/// between each far address and the near one. The kernel's own TCP deals with the loss.
Result<std::unique_ptr<Link>> start_packet_link(const LinkSettings& settings);

}  // namespace packraid::netsim
