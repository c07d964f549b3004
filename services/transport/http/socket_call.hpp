#pragma once

#include <memory>

#include "services/transport/http/client_stream.hpp"
#include "services/transport/http/http_parser.hpp"
#include "services/transport/http/port_state.hpp"

namespace packraid::services {

/// Answers a WebSocket upgrade, and carries one call.
void start_socket_call(ClientStream stream, std::shared_ptr<TcpConnection> client,
                       const BeastRequest& upgrade, const SocketRoute& route, PortState& port);

}  // namespace packraid::services
