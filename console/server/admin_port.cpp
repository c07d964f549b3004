#include "console/server/admin_port.hpp"

#include <spdlog/spdlog.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <thread>

#include "console/server/guard.hpp"
#include "console/server/socket_call.hpp"
#include "services/common/address.hpp"
#include "services/common/connections/tcp_listener.hpp"
#include "services/common/logging.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::console {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using beast::error_code;
using Response = http::response<http::string_body>;

constexpr std::uint32_t max_header_bytes = 32 << 10;  // Browsers send every cookie of localhost.
constexpr std::chrono::seconds max_request_time{10};

Response respond(http::status status, std::string body,
                 const std::string& type = "text/plain; charset=utf-8") {
  Response response(status, 11, std::move(body));
  response.set(http::field::content_type, type);
  response.set(http::field::cache_control, "no-cache");
  response.set(
      "Content-Security-Policy",
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'");
  response.set("X-Content-Type-Options", "nosniff");
  response.set("Referrer-Policy", "no-referrer");
  response.set("Cross-Origin-Resource-Policy", "same-origin");
  response.keep_alive(false);
  response.prepare_payload();
  return response;
}

bool is_call(const HttpRequest& request) {
  return std::string_view(request.target()).starts_with(std::string(call_prefix) + "/");
}

Response page_for(const HttpRequest& request, const Site& site) {
  if (request.method() != http::verb::get && request.method() != http::verb::head) {
    Response refusal = respond(http::status::method_not_allowed, "only GET and HEAD are served\n");
    refusal.set(http::field::allow, "GET, HEAD");
    return refusal;
  }
  if (is_call(request)) return respond(http::status::upgrade_required, "calls are made over WebSocket\n");
  const std::string_view path = request.target().substr(0, request.target().find('?'));
  if (path == "/healthz") {
    return site.healthy() ? respond(http::status::ok, "ok\n")
                          : respond(http::status::service_unavailable, "not serving\n");
  }
  if (path == "/metrics") return respond(http::status::ok, site.metrics(), "text/plain; version=0.0.4");
  const auto page = site.pages.find(path);
  if (page == site.pages.end())
    return respond(http::status::not_found, "no such page; the console is at /\n");
  return respond(http::status::ok, page->second.body, page->second.type);
}

class Connections {
 public:
  void add(const std::shared_ptr<Connection>& connection) {
    if (all_.size() >= tidy_at_) {
      std::erase_if(all_, [](const auto& weak) { return weak.expired(); });
      tidy_at_ = 2 * all_.size();
    }
    all_.push_back(connection);
  }
  void stop() {
    for (const auto& weak : all_) {
      if (const auto connection = weak.lock()) connection->stop();
    }
  }

 private:
  std::vector<std::weak_ptr<Connection>> all_;
  std::size_t tidy_at_ = 0;
};

/// What the connections of a port share, on its thread.
struct PortState {
  services::CallSlots slots;
  const Site site;
  const SiteRules rules;
  Connections connections;
};

Status check_request(const HttpRequest& request, const SiteRules& rules) {
  Status allowed = check_site(
      {request[http::field::host], request[http::field::origin], request["X-Forwarded-Host"]}, rules);
  static services::OncePerSecond line;
  if (!allowed && line.is_due()) spdlog::warn("{}", allowed.error().message);
  return allowed;
}

/// A new connection: one request, then a response or an upgrade.
class Exchange final : public Connection, public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, std::shared_ptr<services::TcpConnection> client, PortState& port)
      : socket_(std::move(socket)), client_(std::move(client)), port_(port) {}

  void start() {
    deadline_.expires_after(max_request_time);
    deadline_.async_wait([self = shared_from_this()](error_code) { self->cut_off(); });
    parser_.header_limit(max_header_bytes);
    http::async_read_header(
        socket_, buffer_, parser_,
        [self = shared_from_this()](error_code failed, std::size_t) { self->answer(failed); });
  }

  void cut_off() override {
    error_code already_closed;
    std::ignore = socket_.close(already_closed);
    deadline_.cancel();
  }

 private:
  void answer(error_code failed) {
    if (!socket_.is_open()) return;
    if (failed) return send(respond(http::status::bad_request, failed.message() + "\n"));
    const HttpRequest& request = parser_.get();
    if (const Status allowed = check_request(request, port_.rules); !allowed)
      return send(respond(http::status::forbidden, allowed.error().message + "\n"));
    if (!is_call(request) || !beast::websocket::is_upgrade(request))
      return send(page_for(request, port_.site));
    if (port_.slots.are_full() && !services::needs_no_token(request.target().substr(call_prefix.size())))
      return send(respond(http::status::service_unavailable, "too many calls\n"));
    port_.connections.add(start_socket_call(std::move(socket_), client_, request, port_.site, port_.slots));
    deadline_.cancel();
  }

  void send(Response response) {
    response_ = std::move(response);
    if (parser_.get().method() == http::verb::head) response_.body().clear();
    http::async_write(socket_, response_, [self = shared_from_this()](error_code, std::size_t) {
      error_code gone;
      std::ignore = self->socket_.shutdown(tcp::socket::shutdown_send, gone);
      self->drain();
    });
  }

  /// Closing with a request half read would reset the connection, and lose the response.
  void drain() {
    buffer_.clear();
    socket_.async_read_some(buffer_.prepare(max_header_bytes),
                            [self = shared_from_this()](error_code ended, std::size_t) {
                              ended ? self->cut_off() : self->drain();
                            });
  }

  tcp::socket socket_;
  const std::shared_ptr<services::TcpConnection> client_;
  PortState& port_;
  asio::steady_timer deadline_{socket_.get_executor()};
  beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  Response response_;
};

Result<tcp::endpoint> parse_endpoint(const std::string& listen) {
  if (const Result<services::HostAndPort> parts = services::split_address(lower_case(listen))) {
    error_code bad_host;
    const auto address =
        asio::ip::make_address(parts->host == "localhost" ? "127.0.0.1" : parts->host, bad_host);
    if (!bad_host) return tcp::endpoint(address, parts->port);
  }
  return fail("BAD_ADDRESS", "the admin address {} is not an IP address and a port, such as 127.0.0.1:7480",
              in_quotes(listen));
}

class OpenPort final : public AdminPort {
 public:
  OpenPort(Site site, SiteRules rules, services::ConnectionLimits& limits)
      : state_{.slots = {limits, static_cast<int>(site.max_calls)},
               .site = std::move(site),
               .rules = std::move(rules)},
        listener_(limits) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): posting throws only when memory has run out.
  ~OpenPort() override {
    listener_.stop();
    asio::post(io_, [this] { state_.connections.stop(); });
    running_.reset();  // The thread, which is joined next, then runs out of work.
  }

  Status listen(const std::string& address, const tcp::endpoint& endpoint) {
    const Result<int> port = listener_.bind(endpoint.address().to_string(), endpoint.port());
    if (!port) {
      // Scripts know this by its exit status, 1.
      return with_code(Code::unavailable, fail("CANNOT_LISTEN", "the console cannot listen on {}: {}",
                                               in_quotes(address), port.error().message));
    }
    address_ = services::with_port(address, *port);
    thread_ = std::jthread([this] { io_.run(); });
    listener_.start(std::bind_front(&OpenPort::serve, this, endpoint.protocol()));
    return {};
  }

  const std::string& address() const override { return address_; }

 private:
  void serve(tcp protocol, int descriptor, std::shared_ptr<services::TcpConnection> client) {
    asio::post(io_, [this, protocol, descriptor, client = std::move(client)] {
      tcp::socket socket(io_);
      error_code failed;
      std::ignore = socket.assign(protocol, descriptor, failed);
      if (failed) {
        close(descriptor);
        return;
      }
      const auto exchange = std::make_shared<Exchange>(std::move(socket), client, state_);
      state_.connections.add(exchange);
      exchange->start();
    });
  }

  PortState state_;
  asio::io_context io_{1};
  asio::executor_work_guard<asio::io_context::executor_type> running_{io_.get_executor()};
  services::TcpListener listener_;
  std::string address_;
  std::jthread thread_;
};

}  // namespace

Result<std::unique_ptr<AdminPort>> AdminPort::open(const PortSettings& settings,
                                                   services::ConnectionLimits& limits, Site site) {
  const tcp::endpoint endpoint = TRY(parse_endpoint(settings.listen));
  SiteRules rules{site.dev, parse_origin(settings.origin)};
  auto port = std::make_unique<OpenPort>(std::move(site), std::move(rules), limits);
  Status listening = port->listen(settings.listen, endpoint);
  if (!listening && settings.or_any_port) listening = port->listen(settings.listen, {endpoint.address(), 0});
  TRY(listening);
  return {std::move(port)};
}

}  // namespace packraid::console
