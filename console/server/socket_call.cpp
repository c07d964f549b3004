#include "console/server/socket_call.hpp"

#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <mutex>

#include "console/server/json_codec.hpp"
#include "console/server/lane.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::console {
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
constexpr std::size_t max_bytes_without_token = 1024;
constexpr std::size_t max_unsent_bytes = std::size_t{8} << 20U;
constexpr std::chrono::seconds patience{10};  // For the handshake, the first message, and the close.
constexpr Millis last_words{1000};            // The same, when the server is stopping.
constexpr std::string_view last_ping = "last";
constexpr std::chrono::seconds most_silence{30};
constexpr int first_close_code = 4000;
constexpr const char* subprotocol = "packraid.v1";

Micros now() { return std::chrono::floor<Micros>(Clock::now().time_since_epoch()); }

/// A browser can set no header on a WebSocket, so it offers its token as a subprotocol.
std::string authorization_of(const HttpRequest& upgrade) {
  constexpr std::string_view prefix = "bearer.";
  for (const std::string_view offered : http::token_list(upgrade[http::field::sec_websocket_protocol])) {
    if (offered.starts_with(prefix)) return "Bearer " + std::string(offered.substr(prefix.size()));
  }
  return upgrade[http::field::authorization];
}

class SocketCall;

/// What services hold of a call. They may use it from any thread, also once the port has closed.
class Outlet final : public services::Stream {
 public:
  Outlet(std::weak_ptr<SocketCall> call, asio::any_io_executor thread)
      : call_(std::move(call)), thread_(std::move(thread)) {}

  void send(std::string message) override { hand_over(std::move(message), std::nullopt); }
  void finish(Status status) override { hand_over(std::nullopt, std::move(status)); }
  void reply(std::string message) override { hand_over(std::move(message), Status()); }

  bool is_finished() const { return finished_; }

  void detach() {
    const std::lock_guard lock(mutex_);
    thread_.reset();
  }

 private:
  void hand_over(std::optional<std::string> message, std::optional<Status> status);

  std::weak_ptr<SocketCall> call_;
  std::atomic<bool> finished_ = false;
  std::mutex mutex_;
  std::optional<asio::any_io_executor> thread_;
};

class SocketCall final : public Connection, public std::enable_shared_from_this<SocketCall> {
 public:
  SocketCall(asio::ip::tcp::socket socket, std::shared_ptr<services::TcpConnection> client, const Site& site,
             services::CallSlots& slots)
      : socket_(std::move(socket)), client_(std::move(client)), site_(site), slots_(slots) {}

  void accept(const HttpRequest& upgrade) {
    socket_.set_option(websocket::stream_base::timeout{patience, most_silence, true});
    socket_.read_message_max(site_.max_message_bytes);
    socket_.auto_fragment(false);
    socket_.control_callback([this](websocket::frame_type kind, std::string_view payload) {
      if (kind == websocket::frame_type::pong && payload == last_ping) allow_close_after(Millis::zero());
    });
    const bool offered = http::token_list(upgrade[http::field::sec_websocket_protocol]).exists(subprotocol);
    socket_.set_option(websocket::stream_base::decorator([offered](websocket::response_type& response) {
      response.set(http::field::server, "packraid");
      if (offered) response.set(http::field::sec_websocket_protocol, subprotocol);
    }));
    socket_.async_accept(upgrade, [self = shared_from_this(), target = std::string(upgrade.target()),
                                   authorization = authorization_of(upgrade)](error_code failed) {
      if (failed) return self->cut_off();
      self->open_ = true;
      self->cut_off_unless_prompt();
      // A browser hides why a handshake failed, so a call is refused only once it is open.
      if (Status opened = self->open(target, authorization); !opened) self->finish(std::move(opened));
      self->read();
    });
  }

  void send(std::string message) {
    if (outcome_) return;
    if (down_.bytes() > max_unsent_bytes) return cut_off();
    Result<std::string> encoded = json_ == true ? codec_.write_reply(message) : std::move(message);
    if (!encoded) return finish(encoded.error());
    down_.push(*std::move(encoded), now());
    pump();
  }

  void finish(Status status) {
    if (outcome_) return;
    outcome_ = std::move(status);
    end_within(patience);
    pump();
  }

  void stop() override {
    if (!open_) return cut_off();
    finish(services::server_stopping());
    end_within(last_words);
  }

  void cut_off() override {
    outcome_.emplace();
    open_ = false;
    busy_ = true;
    error_code already_closed;
    std::ignore = socket_.next_layer().close(already_closed);
    deadline_.cancel();
    close_timer_.cancel();
    link_timer_.cancel();
    give_back_slot();
    if (outlet_) outlet_->detach();
    if (const auto listener = std::move(listener_)) listener->on_closed();
  }

 private:
  Status open(std::string_view target, const std::string& authorization) {
    const std::size_t mark = std::min(target.find('?'), target.size());
    const std::string method(target.substr(0, mark).substr(call_prefix.size()));
    TRY(choose_link(target.substr(mark)));
    codec_ = TRY(JsonCodec::for_method(method));

    if (services::needs_no_token(method)) {
      socket_.read_message_max(max_bytes_without_token);
    } else {
      TRY(slots_.take(client_.get()));
      has_slot_ = true;
    }
    outlet_ = std::make_shared<Outlet>(weak_from_this(), socket_.get_executor());
    listener_ = site_.router_for(method).open(method, {client_->host(), authorization}, outlet_);
    if (outlet_->is_finished()) give_back_slot();
    return {};
  }

  void give_back_slot() {
    if (std::exchange(has_slot_, false)) slots_.give_back(client_.get());
  }

  Status choose_link(std::string_view query) {
    if (query.empty()) return {};
    if (query != "?link=standard")
      return fail("BAD_REQUEST", "the only query is ?link=standard, not {}", in_quotes(query));
    path_.emplace(netsim::Profile(), Random(now().count()), meter_, now());
    up_.impair(*path_, netsim::Direction::up);
    down_.impair(*path_, netsim::Direction::down);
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
    if (outcome_ || outlet_->is_finished()) return discard();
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
    if (!json_) {
      json_ = socket_.got_text();
      deadline_.cancel();
    }
    if (up_.size() >= max_delayed_messages || up_.bytes() >= max_delayed_bytes) {
      return fail("TOO_MANY_MESSAGES", "more was sent than the simulated link holds");
    }
    up_.push(socket_.got_text() ? TRY(codec_.read_request(message)) : message, now());
    return {};
  }

  /// Passes on what is due in each direction.
  void pump() {
    while (const std::optional<std::string> message = up_.pop(now())) {
      if (!outcome_) listener_->on_message(*message);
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
      if (!self->busy_ && !self->outcome_ && self->down_.size() == 0) self->listener_->on_drained();
    });
  }

  websocket::stream<asio::ip::tcp::socket, false> socket_;
  const std::shared_ptr<services::TcpConnection> client_;
  const Site& site_;
  services::CallSlots& slots_;
  bool has_slot_ = false;
  asio::steady_timer deadline_{socket_.get_executor()};
  beast::flat_buffer buffer_;
  std::string writing_;
  bool open_ = false;  ///< From the handshake until it is cut off.
  bool busy_ = false;  ///< Writing, closing or closed.

  JsonCodec codec_;
  std::optional<bool> json_;  ///< Whether the client's first message was text.
  std::shared_ptr<Outlet> outlet_;
  std::unique_ptr<services::StreamListener> listener_;  ///< Set for as long as there is no outcome.
  std::optional<Status> outcome_;
  bool told_why_ = false;
  bool pinged_ = false;
  bool may_close_ = false;
  asio::steady_timer close_timer_{socket_.get_executor()};

  netsim::Meter meter_;
  std::optional<netsim::Path> path_;
  Lane up_;
  Lane down_;
  asio::steady_timer link_timer_{socket_.get_executor()};
};

void Outlet::hand_over(std::optional<std::string> message, std::optional<Status> status) {
  if (status) finished_ = true;
  const std::lock_guard lock(mutex_);
  if (!thread_) return;
  asio::post(*thread_, [weak = call_, message = std::move(message), status = std::move(status)]() mutable {
    const std::shared_ptr<SocketCall> call = weak.lock();
    if (call && message) call->send(*std::move(message));
    if (call && status) call->finish(*std::move(status));
  });
}

}  // namespace

std::shared_ptr<Connection> start_socket_call(asio::ip::tcp::socket socket,
                                              std::shared_ptr<services::TcpConnection> client,
                                              const HttpRequest& upgrade, const Site& site,
                                              services::CallSlots& slots) {
  const auto call = std::make_shared<SocketCall>(std::move(socket), std::move(client), site, slots);
  call->accept(upgrade);
  return call;
}

}  // namespace packraid::console
