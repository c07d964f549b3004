#pragma once

#include <memory>
#include <string>

#include "client/core/channel.hpp"
#include "client/grpc/connect.hpp"
#include "netsim/link/proxy_link.hpp"

namespace packraid::netsim {

/// A channel through a peer's side of the proxy to `server`. Whatever address an offer of the datagram lane
/// names, the lane goes through the proxy too. `proxy` must outlive it.
std::shared_ptr<client::Channel> connect_through(ProxyLink& proxy, int peer, const std::string& server,
                                                 const client::ChannelSettings& settings);

}  // namespace packraid::netsim
