#include "services/transport/http/http_connection.hpp"

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/write.hpp>
#include <sstream>

#include "services/common/metrics.hpp"
#include "services/transport/http/http_parser.hpp"
#include "services/transport/http/routed_call.hpp"
#include "services/transport/http/socket_call.hpp"
#include "sim/core/fail.hpp"

namespace packraid::services {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;
using boost::system::error_code;

constexpr std::chrono::seconds max_first_request_time{10};
/// Longer than the 60 s of many proxies, so that they close first and lose no request.
constexpr std::chrono::seconds max_keep_alive_time{75};
constexpr std::chrono::seconds max_transfer_time{30};  // For a body, and for a response.
constexpr std::chrono::seconds max_closing_time{5};
/// A refused request with a body up to this size keeps its connection.
constexpr int max_skipped_bytes = 4096;
constexpr std::string_view continue_response = "HTTP/1.1 100 Continue\r\n\r\n";

std::string serialized(const HttpResponse& response, bool without_body) {
  http::response<http::string_body> message;
  message.result(response.status);
  if (message.result() != http::status::no_content) {
    message.set(http::field::content_type, response.content_type);
    message.content_length(response.body.size());
  }
  for (const auto& [name, value] : response.headers) message.insert(name, value);
  message.set(http::field::connection, response.closes_connection ? "close" : "keep-alive");
  std::ostringstream head;
  head << message.base();
  return without_body ? head.str() : head.str() + response.body;
}

/// For a request that the port refuses by itself, whatever its site.
HttpResponse last_response(int status, const Error& error) {
  return {.status = status,
          .body = error.message + "\n",
          .headers = {{"packraid-reason", error.reason}, {"X-Content-Type-Options", "nosniff"}},
          .closes_connection = true};
}

class HttpConnection final : public PortConnection,
                             public CallReceiver,
                             public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(ClientStream stream, std::shared_ptr<TcpConnection> client, PortState& port)
      : stream_(std::move(stream)), client_(std::move(client)), port_(port) {}

  void start() {
    expire_at(Clock::now() + port_.settings.handshake_timeout);
    stream_.handshake(then([this] { await_request(max_first_request_time); }));
  }

  void stop() override {
    stopping_ = true;
    if (call_.is_open()) {
      // The answer of a call that has just ended is on its way, and is worth more than an error.
      if (!call_.is_finished()) finish(server_stopping());
    } else if (phase_ != Phase::responding) {
      return cut_off();
    }
    expire_at(Clock::now() + shutdown_notice_time);
  }

  void send(std::string message) override { reply_ = std::move(message); }

  void finish(Status status) override {
    call_.close();
    respond(post_->write_response(status ? Result<std::string>(std::move(reply_)) : status.error()));
  }

 private:
  enum class Phase : std::uint8_t {
    head,
    body,
    calling,
    skipping,    ///< The body of a request whose response is ready.
    responding,  ///< And then closing, if the response says so.
    over,        ///< The stream is closed, or is a WebSocket's.
  };

  /// A handler for the stream that goes on with `next`, unless the connection has failed.
  ClientStream::Done then(std::function<void()> next) {
    return [self = shared_from_this(), next = std::move(next)](error_code failed, std::size_t) {
      failed || self->phase_ == Phase::over ? self->cut_off() : next();
    };
  }

  void cut_off() {
    if (std::exchange(phase_, Phase::over) == Phase::over) return;
    stream_.close();
    deadline_.cancel();
    call_.close();
  }

  void expire_at(Clock::time_point time) {
    deadline_.expires_at(stopping_ ? std::min(time, Clock::now() + shutdown_notice_time) : time);
    deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (cancelled || self->deadline_.expiry() > Clock::now()) return;
      if (!self->call_.is_open()) return self->cut_off();
      self->refuse(self->phase_ == Phase::calling
                       ? fail("TIMED_OUT", "the call had no answer after {} ms, and may still take effect",
                              self->post_->timeout.count())
                       : fail("TIMED_OUT", "the request's body did not arrive in time"));
    });
  }

  void await_request(Millis within) {
    phase_ = Phase::head;
    parser_.begin_request();
    expire_at(Clock::now() + within);
    read();
  }

  void read() {
    const Result<bool> whole = parser_.parse();
    if (!whole && phase_ == Phase::body) return refuse(whole.error());
    if (!whole) return write(last_response(400, whole.error()));
    if (*whole && phase_ == Phase::head) return answer();
    if (*whole) return phase_ == Phase::body ? deliver_body() : write(std::move(held_));
    stream_.read_some(parser_.space(), [self = shared_from_this()](error_code failed, std::size_t bytes) {
      if (self->phase_ == Phase::responding) return;  // The call ended first, and the connection is closing.
      if (failed || self->phase_ == Phase::over) return self->cut_off();
      self->parser_.received(bytes);
      self->read();
    });
  }

  void answer() {
    const HttpRequest request = parser_.head();
    HttpAnswer answer = port_.site(request);
    if (auto* response = std::get_if<HttpResponse>(&answer)) return respond(std::move(*response));
    if (const auto* route = std::get_if<SocketRoute>(&answer)) return upgrade(*route);
    post_ = std::get<PostRoute>(std::move(answer));
    start_call(std::string(request.header("authorization")));
  }

  void upgrade(const SocketRoute& route) {
    if (port_.slots.are_full() && !needs_no_token(route.method))
      return respond(last_response(503, fail("TOO_MANY_CALLS", "too many calls")));
    phase_ = Phase::over;
    deadline_.cancel();
    start_socket_call(std::move(stream_), client_, parser_.request(), route, port_);
  }

  void start_call(std::string authorization) {
    Status opened = call_.open(*post_->router, post_->method, std::move(authorization), weak_from_this());
    if (!opened) return finish(std::move(opened));
    call_deadline_ = Clock::now() + post_->timeout;
    expire_at(std::min(call_deadline_, Clock::now() + max_transfer_time));
    if (call_.is_finished()) return;  // It was refused, and `finish` comes next.
    if (const Status fits = parser_.begin_body(call_.max_message_bytes()); !fits) return refuse(fits.error());
    phase_ = Phase::body;
    if (!parser_.expects_continue() || parser_.is_done()) return read();
    is_writing_continue_ = true;
    stream_.write_all(asio::buffer(continue_response), then([this] {
                        is_writing_continue_ = false;
                        phase_ == Phase::body ? read() : write_unsent();
                      }));
  }

  void deliver_body() {
    phase_ = Phase::calling;
    expire_at(call_deadline_);
    const Result<std::string> request =
        post_->read_request(std::move(parser_.request().body()), call_.max_message_bytes());
    request ? call_.listener().on_message(*request) : refuse(request.error());
  }

  /// For what the port itself finds wrong with a call, which the gate takes for a cancellation.
  void refuse(const Error& error) {
    refusals(error.reason).Increment();
    finish(error);
  }

  void respond(HttpResponse response) {
    const bool can_skip_body = phase_ == Phase::head && !parser_.is_done() && !parser_.expects_continue() &&
                               parser_.announced_bytes() && !response.closes_connection && !stopping_;
    if (!can_skip_body || !parser_.begin_body(max_skipped_bytes)) return write(std::move(response));
    phase_ = Phase::skipping;
    held_ = std::move(response);
    expire_at(Clock::now() + max_transfer_time);
    read();
  }

  void write(HttpResponse response) {
    phase_ = Phase::responding;
    closes_ =
        response.closes_connection || stopping_ || !parser_.is_done() || !parser_.request().keep_alive();
    response.closes_connection = closes_;
    unsent_ = serialized(response, parser_.request().method() == http::verb::head);
    expire_at(Clock::now() + max_transfer_time);
    if (!is_writing_continue_) write_unsent();
  }

  void write_unsent() {
    stream_.write_all(asio::buffer(unsent_), then([this] {
                        std::string().swap(unsent_);  // An idle connection holds no large reply.
                        if (!closes_ && !stopping_) return await_request(max_keep_alive_time);
                        expire_at(Clock::now() + max_closing_time);
                        stream_.shut_down(then([this] { cut_off(); }));
                      }));
  }

  ClientStream stream_;
  const std::shared_ptr<TcpConnection> client_;
  PortState& port_;
  asio::steady_timer deadline_{stream_.get_executor()};
  Phase phase_ = Phase::head;
  bool stopping_ = false;
  HttpParser parser_;

  RoutedCall call_{port_, client_, stream_.get_executor()};
  std::optional<PostRoute> post_;  ///< Of the last call.
  Clock::time_point call_deadline_;
  std::string reply_;

  HttpResponse held_;  ///< While skipping.
  std::string unsent_;
  bool is_writing_continue_ = false;
  bool closes_ = false;
};

}  // namespace

void serve_http(ClientStream stream, std::shared_ptr<TcpConnection> client, PortState& port) {
  const auto connection = std::make_shared<HttpConnection>(std::move(stream), std::move(client), port);
  port.connections.add(connection);
  connection->start();
}

}  // namespace packraid::services
