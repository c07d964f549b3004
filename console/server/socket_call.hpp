#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>
#include <memory>
#include <string_view>

#include "console/server/site.hpp"
#include "services/common/connections/call_limits.hpp"
#include "services/common/connections/tcp_connection.hpp"

namespace packraid::console {

using HttpRequest = boost::beast::http::request<boost::beast::http::empty_body>;

/// The path of a call is this, then its method.
constexpr std::string_view call_prefix = "/ws";

/// One client of the admin port. It lives for as long as it waits for something.
class Connection {
 public:
  virtual ~Connection() = default;
  virtual void cut_off() = 0;
  /// The server is stopping. A call tells its client so, and then ends.
  virtual void stop() { cut_off(); }
};

/// Answers a WebSocket upgrade, and carries one call of `site`. That and `slots` must outlive it.
std::shared_ptr<Connection> start_socket_call(boost::asio::ip::tcp::socket socket,
                                              std::shared_ptr<services::TcpConnection> client,
                                              const HttpRequest& upgrade, const Site& site,
                                              services::CallSlots& slots);

}  // namespace packraid::console
