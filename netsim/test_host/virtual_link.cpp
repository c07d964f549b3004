#include "netsim/test_host/virtual_link.hpp"

#include <algorithm>
#include <deque>
#include <list>
#include <vector>

#include "netsim/link/stall_queue.hpp"
#include "netsim/test_host/virtual_datagrams.hpp"
#include "sim/core/fail.hpp"

namespace packraid::netsim {
namespace {

/// What HTTP/2 and gRPC put around a message.
constexpr std::size_t framing_bytes = 14;

Error cut_off() { return fail("UNREACHABLE", "the connection was lost"); }

/// Both ends of one call.
struct CallState {
  std::string method;
  std::optional<Micros> deadline;
  std::deque<std::string> received;                    ///< By the client.
  std::optional<Status> ended;                         ///< As the client knows it.
  std::unique_ptr<services::StreamListener> listener;  ///< While the server has the call open.
  bool finished = false;                               ///< By the server.
  bool has_sent = false;

  void close_at_server() {
    finished = true;
    if (const auto closing = std::move(listener)) closing->on_closed();
  }
};

struct Message {
  enum Kind : std::uint8_t { open, data, half_close, cancel, finish };

  Kind kind;
  std::shared_ptr<CallState> call;
  std::string bytes;
  Status status;
};

/// One direction of a connection. What is sent at one instant travels as one chunk.
struct ChunkPipe {
  StallQueue queue;
  std::vector<Message> unsent;
  std::deque<std::vector<Message>> chunks;

  void flush(Micros now) {
    if (unsent.empty()) return;
    std::size_t bytes = 0;
    for (const Message& message : unsent) bytes += message.bytes.size() + framing_bytes;
    queue.push(bytes, now);
    chunks.push_back(std::exchange(unsent, {}));
  }
};

struct Connection {
  explicit Connection(Path& over) : path(&over), up{{over, Direction::up}}, down{{over, Direction::down}} {}

  /// Ends every call at both ends, and forgets what was on its way.
  void cut() {
    for (const std::shared_ptr<CallState>& call : std::exchange(calls, {})) {
      if (!call->ended) call->ended = cut_off();
      call->close_at_server();
    }
    up = {{*path, Direction::up}};
    down = {{*path, Direction::down}};
  }

  Path* path;
  ChunkPipe up;
  ChunkPipe down;
  std::vector<std::shared_ptr<CallState>> calls;
};

class ServerEnd final : public services::Stream {
 public:
  ServerEnd(Connection& connection, const std::shared_ptr<CallState>& call)
      : connection_(connection), call_(call) {}

  void send(std::string message) override {
    const std::shared_ptr<CallState> call = call_.lock();
    if (!call || call->finished) return;
    call->has_sent = true;
    connection_.down.unsent.push_back({Message::data, call, std::move(message)});
  }

  void finish(Status status) override {
    const std::shared_ptr<CallState> call = call_.lock();
    if (!call || std::exchange(call->finished, true)) return;
    connection_.down.unsent.push_back({Message::finish, call, {}, std::move(status)});
  }

  void reply(std::string message) override {
    send(std::move(message));
    finish({});
  }

 private:
  Connection& connection_;
  std::weak_ptr<CallState> call_;
};

class ClientEnd final : public client::Call {
 public:
  ClientEnd(Connection& connection, std::shared_ptr<CallState> call)
      : connection_(connection), call_(std::move(call)) {
    connection_.calls.push_back(call_);
    post(Message::open);
  }
  ~ClientEnd() override {
    post(Message::cancel);
    call_->ended = Status();
  }

  void send(std::string message) override { post(Message::data, std::move(message)); }
  void close_send() override { post(Message::half_close); }

  std::optional<std::string> receive() override {
    if (call_->received.empty()) return std::nullopt;
    std::string message = std::move(call_->received.front());
    call_->received.pop_front();
    return message;
  }

  std::optional<Status> ended() override { return call_->received.empty() ? call_->ended : std::nullopt; }

 private:
  void post(Message::Kind kind, std::string bytes = {}) {
    if (!call_->ended) connection_.up.unsent.push_back({kind, call_, std::move(bytes)});
  }

  Connection& connection_;
  std::shared_ptr<CallState> call_;
};

class VirtualChannel final : public client::Channel {
 public:
  VirtualChannel(VirtualLink& link, Connection& connection, VirtualDatagrams* datagrams)
      : link_(link), connection_(connection), datagrams_(datagrams) {}

  std::unique_ptr<client::Call> open(const std::string& method, std::optional<Millis> timeout) override {
    auto call = std::make_shared<CallState>(CallState{.method = method});
    if (timeout) call->deadline = now() + *timeout;
    return std::make_unique<ClientEnd>(connection_, std::move(call));
  }
  void wait(Micros timeout) override { link_.run_for(std::clamp(timeout, Micros(1), Micros(5000))); }
  Micros now() const override { return link_.now(); }
  bool carries_datagrams() const override { return datagrams_ != nullptr; }
  std::unique_ptr<client::DatagramSocket> open_datagrams(const v1::DatagramOffer& offer) override {
    return datagrams_ != nullptr ? datagrams_->connect(*connection_.path, offer) : nullptr;
  }

 private:
  VirtualLink& link_;
  Connection& connection_;
  VirtualDatagrams* datagrams_;
};

class SimulatedNetwork final : public VirtualLink {
 public:
  explicit SimulatedNetwork(const LinkSettings& settings)
      : direct_path_({.delay = {}, .jitter = {}, .loss = 0}, Random(), unmeasured_, {}) {
    Random random(settings.seed);
    for (int peer = 0; peer < settings.peers; ++peer)
      paths_.emplace_back(settings.profile, random.fork(), meter_, now_);
    if (settings.lane == wire::Lane::datagram) datagrams_ = VirtualDatagrams::make(now_);
  }

  std::shared_ptr<services::DatagramPort> datagram_port() override { return datagrams_; }

  void serve(const services::Router* router, std::function<Micros(Micros)> advance) override {
    for (Connection& connection : connections_) connection.cut();
    router_ = router;
    advance_ = std::move(advance);
    server_due_ = router != nullptr ? now_ : Micros::max();
  }

  std::shared_ptr<client::Channel> connect(int peer) override {
    return std::make_shared<VirtualChannel>(*this, connections_.emplace_back(paths_.at(peer)),
                                            datagrams_.get());
  }
  std::shared_ptr<client::Channel> connect_directly() override {
    return std::make_shared<VirtualChannel>(*this, connections_.emplace_back(direct_path_), datagrams_.get());
  }

  void switch_profile(int peer, const Profile& profile) override { paths_.at(peer).switch_to(profile, now_); }
  Measured measured() const override { return meter_.read(); }
  Micros now() const override { return now_; }

  int open_calls() const override {
    int count = 0;
    for (const Connection& connection : connections_) {
      count +=
          std::ranges::count_if(connection.calls, [](const auto& call) { return call->listener != nullptr; });
    }
    return count;
  }

  void run_for(Micros span) override {
    const Micros end = now_ + span;
    for (Micros next = work(); next <= end; next = work()) now_ = std::max(now_, next);
    now_ = end;
  }

 private:
  /// Does all that is due now, and returns when there is more.
  Micros work() {
    for (Path& path : paths_) {
      if (!path.take_reset(now_)) continue;
      for (Connection& connection : connections_) {
        if (connection.path == &path) connection.cut();
      }
    }
    for (Connection& connection : connections_) carry(connection, connection.up);
    if (datagrams_) datagrams_->carry();
    if (server_due_ <= now_) server_due_ = advance_(now_);
    Micros next = datagrams_ ? std::min(server_due_, datagrams_->carry()) : server_due_;
    for (Connection& connection : connections_) {
      tend_calls(connection);
      carry(connection, connection.down);
      next = std::min({next, connection.up.queue.next_due().value_or(next),
                       connection.down.queue.next_due().value_or(next)});
    }
    return next;
  }

  void carry(Connection& connection, ChunkPipe& pipe) {
    pipe.flush(now_);
    for (; pipe.queue.pop(now_); pipe.chunks.pop_front()) {
      for (Message& message : pipe.chunks.front()) {
        if (&pipe == &connection.up) {
          arrive_at_server(connection, message);
        } else {
          arrive_at_client(message);
        }
      }
    }
  }

  void arrive_at_server(Connection& connection, const Message& message) {
    CallState& call = *message.call;
    if (message.kind == Message::open) {
      const auto stream = std::make_shared<ServerEnd>(connection, message.call);
      if (router_ == nullptr) return stream->finish(cut_off());
      call.listener = router_->open(call.method, {.address = "virtual"}, stream);
    }
    if (!call.listener) return;
    if (message.kind == Message::data) call.listener->on_message(message.bytes);
    if (message.kind == Message::half_close) call.listener->on_half_close();
    if (message.kind == Message::cancel) call.close_at_server();
  }

  static void arrive_at_client(Message& message) {
    CallState& call = *message.call;
    if (call.ended) return;
    if (message.kind == Message::data) call.received.push_back(std::move(message.bytes));
    if (message.kind == Message::finish) call.ended = message.status;
  }

  void tend_calls(Connection& connection) const {
    for (const std::shared_ptr<CallState>& call : connection.calls) {
      if (!call->ended && call->deadline && *call->deadline <= now_) {
        call->ended = fail("TIMED_OUT", "the call took too long");
        connection.up.unsent.push_back({Message::cancel, call});
      }
      if (call->finished) call->close_at_server();
      if (call->listener && std::exchange(call->has_sent, false)) call->listener->on_drained();
    }
    std::erase_if(connection.calls, [](const auto& call) { return call->ended && call->finished; });
  }

  Micros now_{};
  Meter meter_;
  Meter unmeasured_;
  Path direct_path_;
  std::deque<Path> paths_;
  std::list<Connection> connections_;
  std::shared_ptr<VirtualDatagrams> datagrams_;
  const services::Router* router_ = nullptr;
  std::function<Micros(Micros)> advance_;
  Micros server_due_ = Micros::max();
};

}  // namespace

std::unique_ptr<VirtualLink> VirtualLink::make(const LinkSettings& settings) {
  return std::make_unique<SimulatedNetwork>(settings);
}

}  // namespace packraid::netsim
