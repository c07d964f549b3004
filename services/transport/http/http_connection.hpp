#pragma once

#include <memory>

#include "services/transport/http/client_stream.hpp"
#include "services/transport/http/port_state.hpp"

namespace packraid::services {

/// Answers a new connection's requests, one at a time, until it closes or becomes a WebSocket.
void serve_http(ClientStream stream, std::shared_ptr<TcpConnection> client, PortState& port);

}  // namespace packraid::services
