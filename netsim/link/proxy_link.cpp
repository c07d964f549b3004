#include "netsim/link/proxy_link.hpp"

#include <spdlog/spdlog.h>

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <deque>
#include <future>
#include <thread>
#include <vector>

#include "netsim/link/stall_queue.hpp"
#include "netsim/link/udp_relay.hpp"
#include "services/common/address.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

/// With this much on its way in one direction the sender is made to wait, as by a TCP window.
constexpr std::size_t max_buffered_bytes = std::size_t{2} << 20U;
constexpr std::size_t max_held_chunks = 8192;
constexpr std::size_t max_connections = 1000;
constexpr int max_tries_for_a_port = 50;

std::chrono::steady_clock::time_point at(Micros time) { return std::chrono::steady_clock::time_point(time); }

Result<std::vector<tcp::endpoint>> resolve(asio::io_context& io, const std::string& address) {
  const auto [host, port] = TRY(services::split_address(address));
  error_code error;
  const auto found =
      tcp::resolver(io).resolve(host, std::to_string(port), tcp::resolver::numeric_service, error);
  if (error) return fail("BAD_ADDRESS", "cannot resolve {}: {}", in_quotes(host), error.message());
  return std::vector<tcp::endpoint>(found.begin(), found.end());
}

/// A client's connection and the one made to the server for it. Its pending operations keep it alive.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket client, Path& path, Meter& meter)
      : client_(std::move(client)),
        server_(client_.get_executor()),
        up_{client_, server_, {path, Direction::up}, asio::steady_timer(client_.get_executor())},
        down_{server_, client_, {path, Direction::down}, asio::steady_timer(client_.get_executor())},
        meter_(meter) {}

  void start(const std::vector<tcp::endpoint>& server, std::function<void(const tcp::endpoint&)> on_reached) {
    asio::async_connect(server_, server,
                        [this, self = shared_from_this(), on_reached = std::move(on_reached)](
                            error_code error, const tcp::endpoint& reached) {
                          if (error || is_reset_) {
                            if (!is_reset_)
                              spdlog::warn("the proxy cannot reach its server: {}", error.message());
                            return reset();
                          }
                          on_reached(reached);
                          for (Pipe* pipe : {&up_, &down_}) {
                            std::ignore = pipe->to.set_option(tcp::no_delay(true), error);
                            read(*pipe);
                          }
                        });
  }

  void reset() {
    is_reset_ = true;
    for (Pipe* pipe : {&up_, &down_}) {
      error_code ignored;
      std::ignore = pipe->from.set_option(tcp::socket::linger(true, 0), ignored);
      std::ignore = pipe->from.close(ignored);
      pipe->timer.cancel();
    }
  }

 private:
  /// One direction. It ends on its own, so that what the other still holds is delivered.
  struct Pipe {
    tcp::socket& from;
    tcp::socket& to;
    StallQueue queue;
    asio::steady_timer timer;
    std::deque<std::string> chunks;  ///< An empty one is the end of the stream.
    std::size_t held_bytes = 0;
    std::string arrived;
    std::string writing;
    bool is_reading = false;
    bool read_all = false;
    bool end_arrived = false;
    bool is_broken = false;
    std::array<char, 16 * StallQueue::segment_bytes> buffer;
  };

  void read(Pipe& pipe) {
    if (pipe.is_reading || pipe.read_all || pipe.is_broken) return;
    if (pipe.held_bytes >= max_buffered_bytes || pipe.chunks.size() >= max_held_chunks) return;
    pipe.is_reading = true;
    pipe.from.async_read_some(asio::buffer(pipe.buffer),
                              [this, self = shared_from_this(), &pipe](error_code error, std::size_t size) {
                                if (is_reset_) return;
                                pipe.is_reading = false;
                                pipe.read_all = error.failed();
                                const std::string_view bytes(pipe.buffer.data(), size);
                                for (std::size_t from = 0; from < size; from += StallQueue::segment_bytes) {
                                  hold(pipe, bytes.substr(from, StallQueue::segment_bytes));
                                }
                                if (pipe.read_all) hold(pipe, {});
                                release(pipe);
                              });
  }

  static void hold(Pipe& pipe, std::string_view chunk) {
    pipe.queue.push(chunk.size(), steady_now());
    pipe.chunks.emplace_back(chunk);
    pipe.held_bytes += chunk.size();
  }

  void release(Pipe& pipe) {
    // A chunk is late from when both it and those ahead of it were due.
    for (Micros free_at{}; !pipe.chunks.empty(); pipe.chunks.pop_front()) {
      free_at = std::max(free_at, *pipe.queue.next_due());
      const Micros now = steady_now();
      if (!pipe.queue.pop(now)) break;
      meter_.timer_late.add(now - free_at);
      pipe.arrived += pipe.chunks.front();
      pipe.end_arrived = pipe.chunks.front().empty();
    }
    write(pipe);
    read(pipe);
    const std::optional<Micros> due = pipe.queue.next_due();
    if (!due) return;
    pipe.timer.expires_at(at(*due));
    pipe.timer.async_wait([this, self = shared_from_this(), &pipe](error_code error) {
      if (!error && !is_reset_) release(pipe);
    });
  }

  void write(Pipe& pipe) {
    if (!pipe.writing.empty() || pipe.is_broken) return;
    if (pipe.arrived.empty()) {
      error_code ignored;
      if (pipe.end_arrived) std::ignore = pipe.to.shutdown(tcp::socket::shutdown_send, ignored);
      return;
    }
    pipe.writing.swap(pipe.arrived);
    asio::async_write(pipe.to, asio::buffer(pipe.writing),
                      [this, self = shared_from_this(), &pipe](error_code error, std::size_t) {
                        pipe.is_broken = error.failed();
                        pipe.held_bytes -= pipe.writing.size();
                        pipe.writing.clear();
                        write(pipe);
                        read(pipe);
                      });
  }

  tcp::socket client_;
  tcp::socket server_;
  Pipe up_;
  Pipe down_;
  Meter& meter_;
  bool is_reset_ = false;
};

class AsioProxy final : public ProxyLink {
 public:
  ~AsioProxy() override { io_.stop(); }

  Status open(const LinkSettings& settings, const std::string& listen, const std::string& to) {
    const tcp::endpoint local = TRY(resolve(io_, listen)).front();
    server_ = TRY(resolve(io_, to));
    Random random(settings.seed);
    for (int i = 0; i < settings.peers; ++i) {
      try {
        peers_.push_back({Path(settings.profile, random.fork(), meter_, steady_now()), tcp::acceptor(io_),
                          asio::steady_timer(io_), asio::steady_timer(io_)});
        bind(peers_.back(), local);
      } catch (const boost::system::system_error& error) {
        return fail("CANNOT_LISTEN", "cannot listen on {}: {}", in_quotes(listen), error.code().message());
      }
      Peer& peer = peers_.back();
      if (is_among(peer.bound, server_)) {
        return fail("BAD_ADDRESS", "the proxy would forward to itself at {}", in_quotes(to));
      }
      accept(peer);
      schedule_reset(peer);
    }
    thread_ = std::jthread([this] { io_.run(); });
    return {};
  }

  std::string address(int peer) const override {
    const tcp::endpoint& bound = peers_.at(peer).bound;
    const std::string host = bound.address().to_string();
    return fmt::format("{}:{}", bound.address().is_v6() ? "[" + host + "]" : host, bound.port());
  }

  Status relay_datagrams(int number, const std::string& to) override {
    Peer& peer = peers_.at(number);
    if (!peer.relay) return fail("CANNOT_LISTEN", "cannot listen for UDP on {}", address(number));
    std::vector<tcp::endpoint> found = TRY(resolve(io_, to));
    if (is_among(peer.bound, found))
      return fail("BAD_ADDRESS", "the proxy would forward to itself at {}", in_quotes(to));
    on_own_thread([&] {
      peer.datagram_server = std::move(found);
      aim_relay(peer);
    });
    return {};
  }

  void switch_profile(int peer, const Profile& profile) override {
    on_own_thread([&] {
      peers_.at(peer).path.switch_to(profile, steady_now());
      schedule_reset(peers_.at(peer));
    });
  }

  Measured measured() const override {
    Measured measured;
    on_own_thread([&] { measured = meter_.read(); });
    return measured;
  }

 private:
  struct Peer {
    Path path;
    tcp::acceptor acceptor;
    asio::steady_timer accept_again;
    asio::steady_timer reset_timer;
    tcp::endpoint bound;
    std::vector<std::weak_ptr<Connection>> connections;
    std::unique_ptr<UdpRelay> relay;  ///< Null if another program has the port for UDP.
    std::vector<tcp::endpoint> datagram_server;
    asio::ip::address reached;  ///< By its latest connection.
  };

  /// Takes one port number for both TCP and UDP. Throws if TCP cannot have it.
  void bind(Peer& peer, const tcp::endpoint& local) {
    for (int tries = 1;; ++tries) {
      peer.acceptor = tcp::acceptor(io_, local);
      peer.bound = peer.acceptor.local_endpoint();
      const UdpRelay::Endpoint front(peer.bound.address(), peer.bound.port());
      UdpRelay::Socket socket(io_, front.protocol());
      error_code error;
      if (!socket.bind(front, error)) {
        peer.relay = std::make_unique<UdpRelay>(std::move(socket), peer.path, meter_);
        peer.datagram_server = server_;
        return aim_relay(peer);
      }
      if (local.port() != 0 || tries == max_tries_for_a_port)
        return spdlog::warn("the proxy relays no UDP on port {}: {}", front.port(), error.message());
    }
  }

  /// UDP cannot try each address of a name as TCP does, so it takes the one that TCP found to work.
  static void aim_relay(Peer& peer) {
    if (!peer.relay) return;
    const auto reached = std::ranges::find_if(
        peer.datagram_server, [&](const tcp::endpoint& one) { return one.address() == peer.reached; });
    const tcp::endpoint& to = reached != peer.datagram_server.end() ? *reached : peer.datagram_server.front();
    peer.relay->set_server({to.address(), to.port()});
  }

  static bool is_among(const tcp::endpoint& bound, const std::vector<tcp::endpoint>& servers) {
    return std::ranges::any_of(servers, [&](const tcp::endpoint& server) {
      const bool on_any = bound.address().is_unspecified() && server.address().is_loopback();
      return server.port() == bound.port() && (on_any || server.address() == bound.address());
    });
  }

  void on_own_thread(std::function<void()> action) const {
    std::packaged_task<void()> task(std::move(action));
    std::future<void> done = task.get_future();
    asio::post(io_, [task = std::move(task)]() mutable { task(); });
    done.get();
  }

  void accept(Peer& peer) {
    peer.acceptor.async_accept([this, &peer](error_code error, tcp::socket client) {
      if (error) {
        spdlog::warn("the proxy cannot accept a connection: {}", error.message());
        peer.accept_again.expires_after(1s);
        peer.accept_again.async_wait([this, &peer](error_code) { accept(peer); });
        return;
      }
      std::erase_if(peer.connections, [](const std::weak_ptr<Connection>& one) { return one.expired(); });
      if (peer.connections.size() < max_connections) {
        const auto connection = std::make_shared<Connection>(std::move(client), peer.path, meter_);
        peer.connections.push_back(connection);
        connection->start(server_, [&peer](const tcp::endpoint& reached) {
          peer.reached = reached.address();
          aim_relay(peer);
        });
      } else {
        spdlog::warn("the proxy refused a connection: it carries at most {}", max_connections);
      }
      accept(peer);
    });
  }

  static void schedule_reset(Peer& peer) {
    if (peer.path.take_reset(steady_now())) {
      for (const std::weak_ptr<Connection>& one : peer.connections) {
        if (const std::shared_ptr<Connection> connection = one.lock()) connection->reset();
      }
    }
    if (!peer.path.reset_at()) return;
    peer.reset_timer.expires_at(at(*peer.path.reset_at()));
    peer.reset_timer.async_wait([&peer](error_code error) {
      if (!error) schedule_reset(peer);
    });
  }

  Meter meter_;
  mutable asio::io_context io_{1};
  std::vector<tcp::endpoint> server_;
  std::deque<Peer> peers_;
  std::jthread thread_;
};

}  // namespace

Result<std::unique_ptr<ProxyLink>> ProxyLink::start(const LinkSettings& settings, const std::string& listen,
                                                    const std::string& to) {
  auto proxy = std::make_unique<AsioProxy>();
  TRY(proxy->open(settings, listen, to));
  return std::unique_ptr<ProxyLink>(std::move(proxy));
}

}  // namespace packraid::netsim
