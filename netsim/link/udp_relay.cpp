#include "netsim/link/udp_relay.hpp"

#include <algorithm>
#include <boost/asio/steady_timer.hpp>
#include <tuple>

#include "netsim/link/datagram_queue.hpp"
#include "netsim/link/link.hpp"

namespace packraid::netsim {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

constexpr std::size_t max_udp_clients = 1000;
constexpr std::chrono::minutes forget_udp_client_after{2};
/// Reading stops after this many, so that a flood cannot hold up datagrams that are due.
constexpr int max_datagrams_at_once = 64;

}  // namespace

/// One client's datagrams and the server's answers. Its pending operations keep it alive until it is closed.
class UdpRelay::Conversation : public std::enable_shared_from_this<Conversation> {
 public:
  Conversation(UdpRelay& relay, Endpoint client, Socket back, Micros now)
      : relay_(relay),
        client_(std::move(client)),
        back_(std::move(back)),
        timer_(back_.get_executor()),
        up_(relay.path_, Direction::up),
        down_(relay.path_, Direction::down),
        address_(relay.path_.address(now)),
        active_at_(now) {}

  bool has_old_address(Micros now) const { return address_ != relay_.path_.address(now); }
  Micros active_at() const { return active_at_; }

  void take_from_client(std::string_view datagram, Micros now) {
    active_at_ = now;
    up_.push(datagram, now);
    release();
  }

  void listen() {
    back_.async_wait(Socket::wait_read, [this, self = shared_from_this()](error_code) {
      if (!back_.is_open()) return;
      for (int i = 0; i < max_datagrams_at_once; ++i) {
        error_code error;
        const std::size_t size = back_.receive(asio::buffer(relay_.buffer_), 0, error);
        if (error) break;
        take_from_server({relay_.buffer_.data(), size}, steady_now());
      }
      release();
      listen();
    });
  }

  void close() {
    error_code ignored;
    std::ignore = back_.close(ignored);
    timer_.cancel();
  }

 private:
  void take_from_server(std::string_view datagram, Micros now) {
    if (has_old_address(now)) return relay_.path_.count_blocked();
    active_at_ = now;
    down_.push(datagram, now);
  }

  void release() {
    error_code ignored;
    while (const std::optional<std::string> datagram = pop(up_))
      back_.send(asio::buffer(*datagram), 0, ignored);
    while (const std::optional<std::string> datagram = pop(down_))
      relay_.front_.send_to(asio::buffer(*datagram), client_, 0, ignored);
    const Micros due =
        std::min(up_.next_due().value_or(Micros::max()), down_.next_due().value_or(Micros::max()));
    if (due == Micros::max()) return;
    timer_.expires_at(std::chrono::steady_clock::time_point(due));
    timer_.async_wait([this, self = shared_from_this()](error_code error) {
      if (!error && back_.is_open()) release();
    });
  }

  std::optional<std::string> pop(DatagramQueue& queue) {
    const Micros now = steady_now();
    const std::optional<Micros> due = queue.next_due();
    if (due && *due <= now) relay_.meter_.timer_late.add(now - *due);
    return queue.pop(now);
  }

  UdpRelay& relay_;
  Endpoint client_;
  Socket back_;
  asio::steady_timer timer_;
  DatagramQueue up_;
  DatagramQueue down_;
  int address_;
  Micros active_at_;
};

UdpRelay::UdpRelay(Socket front, Path& path, Meter& meter)
    : front_(std::move(front)), path_(path), meter_(meter) {
  front_.non_blocking(true);
  listen();
}

void UdpRelay::listen() {
  front_.async_wait(Socket::wait_read, [this](error_code error) {
    if (error == asio::error::operation_aborted) return;
    for (int i = 0; i < max_datagrams_at_once; ++i) {
      Endpoint client;
      const std::size_t size = front_.receive_from(asio::buffer(buffer_), client, 0, error);
      if (error) break;
      const Micros now = steady_now();
      if (Conversation* conversation = conversation_with(client, now)) {
        conversation->take_from_client({buffer_.data(), size}, now);
      } else {
        path_.count_blocked();
      }
    }
    listen();
  });
}

UdpRelay::Conversation* UdpRelay::conversation_with(const Endpoint& client, Micros now) {
  const auto found = conversations_.find(client);
  if (found != conversations_.end() && !found->second->has_old_address(now)) return found->second.get();
  forget_idle_clients(now);
  // It is made before the client's old socket is closed, so that the port differs.
  Socket back(front_.get_executor());
  error_code error;
  if (back.connect(server_, error) || back.non_blocking(true, error)) return nullptr;
  std::shared_ptr<Conversation>& conversation = conversations_[client];
  if (conversation) conversation->close();
  conversation = std::make_shared<Conversation>(*this, client, std::move(back), now);
  conversation->listen();
  return conversation.get();
}

void UdpRelay::forget_idle_clients(Micros now) {
  while (!conversations_.empty()) {
    const auto idlest =
        std::ranges::min_element(conversations_, {}, [](const auto& one) { return one.second->active_at(); });
    if (conversations_.size() < max_udp_clients &&
        now - idlest->second->active_at() < forget_udp_client_after)
      return;
    idlest->second->close();
    conversations_.erase(idlest);
  }
}

}  // namespace packraid::netsim
