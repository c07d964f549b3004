#include "services/transport/datagram/dtls_port.hpp"

#include <condition_variable>
#include <thread>

#include "packraid/v1/session.pb.h"
#include "services/transport/datagram/internal/datagram_metrics.hpp"
#include "services/transport/datagram/internal/handshakes.hpp"
#include "services/transport/datagram/internal/server_identity.hpp"
#include "services/transport/datagram/internal/udp_socket.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

using PortClock = std::chrono::steady_clock;

/// With one batch more, what a tick reads at most. A lane brings one datagram a tick, or two after jitter.
constexpr std::size_t max_reads_per_lane = 2;
constexpr Millis handshake_timer_interval{25};
constexpr Millis max_time_on_handshakes_at_once{1};
constexpr Micros first_pause_between_reads{2000};
constexpr Micros min_pause_between_reads{250};
constexpr Micros max_pause_between_reads{Ticks(1) / Micros(1)};
constexpr Millis pause_while_sends_wait{1};

class UdpDtlsPort final : public DtlsPort {
 public:
  UdpDtlsPort(const ServerIdentity& identity, const DatagramLimits& limits)
      : limits_(limits),
        certificate_(identity.certificate),
        lanes_(limits),
        handshakes_(identity.context, lanes_, own_outbox_, limits) {
    datagram_metrics();  // So that rates start at 0.
  }

  Result<std::string> bind(const std::string& address) override {
    socket_ = TRY(UdpSocket::bind(address, limits_.socket_buffer_bytes));
    capacity_ = socket_->receive_capacity();
    return socket_->address();
  }

  void start(OfferedAddress offered) override {
    offered_ = std::move(offered);
    is_started_ = true;
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  std::unique_ptr<DatagramLane> open_lane(v1::DatagramOffer& offer) override {
    if (is_started_) {
      offer.set_host(offered_.host);
      offer.set_port(offered_.port);
      offer.set_same_port_as_grpc(offered_.same_port_as_grpc);
    }
    offer.set_certificate(certificate_);
    datagram_metrics().offers.Increment();
    return lanes_.open(*offer.mutable_secret(), PortClock::now());
  }

  /// What is more than the lanes could have sent, or would half fill the socket, is left to the port's
  /// thread.
  void receive() override {
    if (!is_started_) return;
    const std::size_t max_reads =
        std::min(capacity_ / 2, UdpSocket::batch_size + max_reads_per_lane * lanes_.connected_lanes());
    const std::lock_guard lock(tick_reader_mutex_);
    const Reads reads = read(tick_reader_, max_reads);
    if (reads.count >= max_reads) wants_reads_ = true;
    if (reads.count >= max_reads || reads.has_handshakes) wake();
  }

  void flush() override {
    if (is_started_ && !send(lanes_.outbox())) wake();
  }

  void update_metrics() override {
    set_gauge("packraid_datagram_lanes", "Datagram lanes that are connected", lanes_.connected_lanes());
    if (!is_started_) return;
    const std::lock_guard lock(metrics_mutex_);
    const std::uint32_t overflows = socket_->overflow_count();
    datagram_metrics().receive_buffer_full.Increment(overflows -
                                                     std::exchange(overflows_counted_, overflows));
  }

 private:
  struct Reads {
    std::size_t count = 0;
    bool has_handshakes = false;
  };

  Reads read(UdpSocket::Reader& reader, std::size_t max_reads) {
    Reads reads;
    std::span<const Datagram> batch;
    do {
      batch = reader.read(*socket_);
      reads.count += batch.size();
      if (!batch.empty() && lanes_.deliver(batch)) reads.has_handshakes = true;
    } while (batch.size() == UdpSocket::batch_size && reads.count < max_reads);
    return reads;
  }

  /// False if some must wait for room in the socket. Those are left to the port's thread.
  bool send(Outbox& outbox) {
    thread_local DatagramList taken;
    outbox.take_all(taken);
    const std::size_t done = socket_->send(taken);
    for (std::size_t i = done; i < taken.size(); ++i) own_outbox_.send(taken[i]);
    return done == taken.size();
  }

  void wake() {
    {
      const std::lock_guard lock(wake_mutex_);
      is_woken_ = true;
    }
    woken_.notify_one();
  }

  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      PortClock::time_point next = read_between_ticks();
      next = std::min(next, work_on_handshakes());
      if (!send(own_outbox_)) next = std::min(next, PortClock::now() + pause_while_sends_wait);
      std::unique_lock lock(wake_mutex_);
      woken_.wait_until(lock, stop, next, [this] { return is_woken_; });
      is_woken_ = false;
    }
  }

  /// Reads as often as keeps the socket's buffer under half full, until once a tick is enough. Returns when
  /// it is next due.
  PortClock::time_point read_between_ticks() {
    const PortClock::time_point now = PortClock::now();
    if (wants_reads_.exchange(false)) {
      pause_between_reads_ = std::min(pause_between_reads_, first_pause_between_reads);
    } else if (now < next_read_) {
      return next_read_;
    }
    const std::size_t count = read(own_reader_, capacity_).count;
    const bool is_filling = count > std::min(capacity_ / 4, UdpSocket::batch_size + lanes_.connected_lanes());
    pause_between_reads_ = is_filling ? std::max(pause_between_reads_ / 2, min_pause_between_reads)
                                      : pause_between_reads_ * 5 / 4;
    next_read_ = pause_between_reads_ > max_pause_between_reads ? PortClock::time_point::max()
                                                                : now + pause_between_reads_;
    return next_read_;
  }

  /// Returns when it is next due.
  PortClock::time_point work_on_handshakes() {
    const PortClock::time_point began = PortClock::now();
    if (began >= next_timer_check_) {
      handshakes_.check_timers(began);
      next_timer_check_ = began + handshake_timer_interval;
    }
    for (auto now = began; now - began < max_time_on_handshakes_at_once; now = PortClock::now()) {
      const std::optional<Datagram> datagram = handshake_reader_.next();
      if (!datagram) return handshakes_.pending() > 0 ? next_timer_check_ : now + std::chrono::hours(1);
      handshakes_.take(*datagram, now);
    }
    return began;
  }

  const DatagramLimits limits_;
  const std::string certificate_;
  LaneTable lanes_;
  Outbox own_outbox_;  // Of the port's thread, so that no tick sends the answers to a flood.

  std::atomic<bool> is_started_ = false;  ///< From then on, the next three are set.
  std::unique_ptr<UdpSocket> socket_;
  std::size_t capacity_ = 0;
  OfferedAddress offered_;

  std::mutex tick_reader_mutex_;
  UdpSocket::Reader tick_reader_;
  std::mutex metrics_mutex_;
  std::uint32_t overflows_counted_ = 0;

  std::atomic<bool> wants_reads_ = false;
  std::mutex wake_mutex_;
  std::condition_variable_any woken_;
  bool is_woken_ = false;

  // The port's thread only.
  Handshakes handshakes_;
  QueueReader handshake_reader_{lanes_.handshake_queue()};
  PortClock::time_point next_timer_check_;
  UdpSocket::Reader own_reader_;
  Micros pause_between_reads_ = max_pause_between_reads;
  PortClock::time_point next_read_ = PortClock::time_point::max();
  std::jthread thread_;
};

}  // namespace

Result<std::shared_ptr<DtlsPort>> DtlsPort::make(const DatagramLimits& limits) {
  const ServerIdentity identity = TRY(new_server_identity());
  return {std::make_shared<UdpDtlsPort>(identity, limits)};
}

}  // namespace packraid::services
