#include "services/transport/http/socket_call.hpp"

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "services/transport/http/json_codec.hpp"
#include "services/transport/http/routed_call.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using Clock = std::chrono::steady_clock;
using beast::error_code;

constexpr std::size_t max_delayed_bytes = std::size_t{1} << 20U;
constexpr std::size_t max_delayed_messages = 1024;
constexpr std::size_t max_discarded_bytes = 4096;  // At a time.
constexpr std::size_t max_unsent_bytes = std::size_t{8} << 20U;
constexpr std::chrono::seconds patience{10};  // For the handshake, the first message, and the close.
constexpr std::string_view last_ping = "last";
constexpr std::chrono::seconds max_silence{30};
constexpr int first_close_code = 4000;
constexpr const char* subprotocol = "packraid.v1";

Micros now() { return std::chrono::floor<Micros>(Clock::now().time_since_epoch()); }

/// A browser can set no header on a WebSocket, so it offers its token as a subprotocol.
std::string authorization_of(const BeastRequest& upgrade) {
  constexpr std::string_view prefix = "bearer.";
  for (const std::string_view offered : http::token_list(upgrade[http::field::sec_websocket_protocol])) {
    if (offered.starts_with(prefix)) return "Bearer " + std::string(offered.substr(prefix.size()));
  }
  return upgrade[http::field::authorization];
}

class SocketCall final : public PortConnection,
                         public CallReceiver,
                         public std::enable_shared_from_this<SocketCall> {
 public:
  SocketCall(ClientStream stream, std::shared_ptr<TcpConnection> client, PortState& port)
      : socket_(std::move(stream)), call_(port, std::move(client), socket_.get_executor()) {}

  void accept(const BeastRequest& upgrade, const SocketRoute& route) {
    socket_.set_option(websocket::stream_base::timeout{patience, max_silence, true});
    socket_.auto_fragment(false);
    socket_.control_callback([this](websocket::frame_type kind, std::string_view payload) {
      if (kind == websocket::frame_type::pong && payload == last_ping) allow_close_after(Millis::zero());
    });
    const bool offered = http::token_list(upgrade[http::field::sec_websocket_protocol]).exists(subprotocol);
    socket_.set_option(websocket::stream_base::decorator([offered](websocket::response_type& response) {
      response.set(http::field::server, "packraid");
      if (offered) response.set(http::field::sec_websocket_protocol, subprotocol);
    }));
    socket_.async_accept(upgrade, [self = shared_from_this(), route,
                                   authorization = authorization_of(upgrade)](error_code failed) {
      if (failed) return self->cut_off();
      self->open_ = true;
      self->cut_off_unless_prompt();
      // A browser hides why a handshake failed, so a call is refused only once it is open.
      if (Status opened = self->open(route, authorization); !opened) self->finish(std::move(opened));
      self->read();
    });
  }

  void send(std::string message) override {
    if (outcome_) return;
    if (down_.bytes() > max_unsent_bytes) return cut_off();
    Result<std::string> encoded = json_ == true ? codec_.write_reply(message) : std::move(message);
    if (!encoded) return finish(encoded.error());
    down_.push(*std::move(encoded), now());
    pump();
  }

  void finish(Status status) override {
    if (outcome_) return;
    outcome_ = std::move(status);
    end_within(patience);
    pump();
  }

  void stop() override {
    if (!open_) return cut_off();
    finish(server_stopping());
    end_within(shutdown_notice_time);
  }

 private:
  void cut_off() {
    outcome_.emplace();
    open_ = false;
    busy_ = true;
    socket_.next_layer().close();
    deadline_.cancel();
    close_timer_.cancel();
    link_timer_.cancel();
    call_.close();
  }

  Status open(const SocketRoute& route, const std::string& authorization) {
    const SimulatedLink link = TRY(route.link);
    up_.delay_by(link.up);
    down_.delay_by(link.down);
    codec_ = TRY(JsonCodec::for_method(route.method));
    TRY(call_.open(*route.router, route.method, authorization, weak_from_this()));
    socket_.read_message_max(call_.max_message_bytes());
    return {};
  }

  /// The client has half of the time to answer the last ping, and the rest to answer the close.
  void end_within(Millis time) {
    cut_off_unless_prompt(time);
    allow_close_after(time / 2);
  }

  void allow_close_after(Millis wait) {
    if (!open_ || !outcome_) return;
    close_timer_.expires_after(wait);
    close_timer_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (cancelled) return;
      self->may_close_ = true;
      self->pump();
    });
  }

  void cut_off_unless_prompt(Millis within = patience) {
    deadline_.expires_after(within);
    deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled) self->cut_off();
    });
  }

  /// Reads on for the pong and the close, and keeps no message.
  void discard() {
    buffer_.clear();
    socket_.async_read_some(buffer_, max_discarded_bytes,
                            [self = shared_from_this()](error_code failed, std::size_t) {
                              failed ? self->cut_off() : self->discard();
                            });
  }

  void read() {
    if (outcome_ || call_.is_finished()) return discard();
    socket_.async_read(buffer_, [self = shared_from_this()](error_code failed, std::size_t) {
      if (failed) return self->cut_off();
      const std::string message = beast::buffers_to_string(self->buffer_.data());
      self->buffer_.clear();
      if (Status taken = self->take(message); !taken) self->finish(std::move(taken));
      self->pump();
      self->read();
    });
  }

  Status take(const std::string& message) {
    if (outcome_) return {};
    // A call with one request counts later messages against the caller's rate, and reads none of them.
    const bool is_read = !json_ || codec_.takes_many_requests();
    if (!json_) {
      json_ = socket_.got_text();
      deadline_.cancel();
    }
    if (up_.size() >= max_delayed_messages || up_.bytes() >= max_delayed_bytes) {
      return fail("TOO_MANY_MESSAGES", "more was sent than the simulated link holds");
    }
    up_.push(is_read && socket_.got_text() ? TRY(codec_.read_request(message)) : message, now());
    return {};
  }

  /// Passes on what is due in each direction.
  void pump() {
    while (const std::optional<std::string> message = up_.pop(now())) {
      if (!outcome_) call_.listener().on_message(*message);
    }
    if (!busy_) write_next();

    std::optional<Micros> due = up_.next_due();
    if (const auto down = down_.next_due(); down && !busy_) due = std::min(*down, due.value_or(*down));
    if (!due || !socket_.next_layer().is_open()) return;
    link_timer_.expires_at(Clock::time_point(*due));
    link_timer_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled) self->pump();
    });
  }

  void write_next() {
    if (std::optional<std::string> message = down_.pop(now()))
      return write(*std::move(message), json_ == true);
    if (down_.size() > 0 || !outcome_) return;
    if (!outcome_->ok() && !std::exchange(told_why_, true))
      return write(failure_json(outcome_->error()), true);
    if (may_close_) return close();
    if (!std::exchange(pinged_, true)) ping();
  }

  /// Godot drops the messages that it finds in the same poll as a close. The pong shows that the client has
  /// polled past them, and costs any other client one round trip.
  void ping() {
    busy_ = true;
    socket_.async_ping({last_ping.data(), last_ping.size()}, [self = shared_from_this()](error_code failed) {
      if (failed || !self->open_) return self->cut_off();
      self->busy_ = false;
      self->pump();
    });
  }

  void close() {
    websocket::close_reason reason(websocket::close_code::normal);
    if (!outcome_->ok()) {
      reason.code = first_close_code + static_cast<int>(outcome_->error().code);
      reason.reason = outcome_->error().reason.substr(0, reason.reason.max_size());
    }
    busy_ = true;
    socket_.async_close(reason, [self = shared_from_this()](error_code) { self->cut_off(); });
  }

  void write(std::string message, bool as_text) {
    busy_ = true;
    writing_ = std::move(message);
    socket_.text(as_text);
    socket_.async_write(asio::buffer(writing_), [self = shared_from_this()](error_code failed, std::size_t) {
      if (failed) return self->cut_off();
      self->busy_ = false;
      self->pump();
      if (!self->busy_ && !self->outcome_ && self->down_.size() == 0) self->call_.listener().on_drained();
    });
  }

  websocket::stream<ClientStream, false> socket_;
  RoutedCall call_;  ///< Open for as long as there is no outcome.
  asio::steady_timer deadline_{socket_.get_executor()};
  beast::flat_buffer buffer_;
  std::string writing_;
  bool open_ = false;  ///< From the handshake until it is cut off.
  bool busy_ = false;  ///< Writing, closing or closed.

  JsonCodec codec_;
  std::optional<bool> json_;  ///< Whether the client's first message was text.
  std::optional<Status> outcome_;
  bool told_why_ = false;
  bool pinged_ = false;
  bool may_close_ = false;
  asio::steady_timer close_timer_{socket_.get_executor()};

  MessageQueue up_;
  MessageQueue down_;
  asio::steady_timer link_timer_{socket_.get_executor()};
};

}  // namespace

void start_socket_call(ClientStream stream, std::shared_ptr<TcpConnection> client,
                       const BeastRequest& upgrade, const SocketRoute& route, PortState& port) {
  const auto call = std::make_shared<SocketCall>(std::move(stream), std::move(client), port);
  port.connections.add(call);
  call->accept(upgrade, route);
}

}  // namespace packraid::services
