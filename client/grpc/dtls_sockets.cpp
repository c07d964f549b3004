#include "client/grpc/dtls_sockets.hpp"

#include <limits>
#include <utility>

#include "client/grpc/udp_client.hpp"
#include "packraid/v1/session.pb.h"
#include "wire/dtls/dtls_connection.hpp"

namespace packraid::client {
namespace {

using SocketClock = std::chrono::steady_clock;
using DtlsState = wire::DtlsConnection::State;

constexpr Millis hello_interval{100};
constexpr Millis connecting_timer_interval{25};
/// The secret has expired by then.
constexpr Millis max_time_to_connect{10'000};
/// So that a flood of garbage cannot hold up the caller.
constexpr int max_reads_at_once = 64;

}  // namespace

class DtlsSockets::Socket final : public DatagramSocket {
 public:
  Socket(DtlsSockets& all, const GrpcTarget& server, std::unique_ptr<wire::DtlsConnection> connection,
         const std::string& secret)
      : all_(all),
        udp_(server, all.counts_),
        connection_(std::move(connection)),
        hello_(static_cast<char>(wire::DatagramKind::hello) + secret) {
    connection_->send_through([this](std::string_view datagram) { udp_.send(datagram); });
    all_.sockets_.push_back(this);
    keep_connecting();
  }
  ~Socket() override { std::erase(all_.sockets_, this); }

  bool connected() const override { return is_connected_; }

  void send(std::string_view datagram) override {
    if (is_connected_) connection_->send(datagram);
  }

  std::optional<std::string_view> receive() override {
    has_ended_a_wait_ = false;
    for (int reads = 0; reads < max_reads_at_once; ++reads) {
      const std::optional<std::string_view> datagram = udp_.receive();
      if (!datagram) break;
      if (connection_->state() == DtlsState::handshaking) {
        connection_->handshake(*datagram);
      } else if (const std::optional<std::string_view> payload = connection_->decrypt(*datagram)) {
        is_connected_ = true;
        return payload;
      }
    }
    if (is_connecting()) keep_connecting();
    return std::nullopt;
  }

  pollfd to_poll() const { return {has_ended_a_wait_ ? -1 : udp_.descriptor(), POLLIN, 0}; }

  bool ends_wait(const pollfd& polled) {
    if (has_ended_a_wait_) return false;
    has_ended_a_wait_ = polled.revents != 0 || (is_connecting() && SocketClock::now() >= next_timer_check_);
    return has_ended_a_wait_;
  }

 private:
  bool is_connecting() const {
    return !is_connected_ && connection_->state() != DtlsState::failed && SocketClock::now() < give_up_at_;
  }

  void keep_connecting() {
    const SocketClock::time_point now = SocketClock::now();
    if (now >= next_timer_check_) {
      next_timer_check_ = now + connecting_timer_interval;
      udp_.keep_connecting();
      if (udp_.descriptor() >= 0) connection_->handshake();
    }
    if (connection_->state() == DtlsState::established && now >= next_hello_) {
      next_hello_ = now + hello_interval;
      connection_->send(hello_);
    }
  }

  DtlsSockets& all_;
  UdpClient udp_;
  const std::unique_ptr<wire::DtlsConnection> connection_;
  const std::string hello_;
  const SocketClock::time_point give_up_at_ = SocketClock::now() + max_time_to_connect;
  SocketClock::time_point next_timer_check_;
  SocketClock::time_point next_hello_;
  bool is_connected_ = false;
  bool has_ended_a_wait_ = false;
};

std::unique_ptr<DatagramSocket> DtlsSockets::open(const v1::DatagramOffer& offer, const GrpcTarget& dialled,
                                                  const GrpcTarget& reached) {
  const std::uint32_t port = offer.same_port_as_grpc() ? reached.port : offer.port();
  if (port == 0 || port > std::numeric_limits<std::uint16_t>::max()) return nullptr;
  keep_openssl_at_exit();
  std::unique_ptr<wire::DtlsConnection> connection = wire::DtlsConnection::client(offer.certificate());
  if (!connection) return nullptr;
  // The dialled name needs no second lookup, which might even give another server.
  const bool is_streams_host = offer.host().empty() || offer.host() == dialled.host;
  const GrpcTarget server{is_streams_host ? reached.host : offer.host(), static_cast<std::uint16_t>(port)};
  return std::make_unique<Socket>(*this, server, std::move(connection), offer.secret());
}

bool DtlsSockets::wait(Millis timeout) {
  polled_.clear();
  for (const Socket* socket : sockets_) polled_.push_back(socket->to_poll());
  poll(polled_.data(), polled_.size(), static_cast<int>(timeout.count()));
  bool has_work = false;
  for (std::size_t i = 0; i < sockets_.size(); ++i) has_work |= sockets_[i]->ends_wait(polled_[i]);
  return has_work;
}

}  // namespace packraid::client
