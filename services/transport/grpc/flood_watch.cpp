#include "services/transport/grpc/flood_watch.hpp"

#include <pthread.h>

#include "services/common/cpu_clock.hpp"

namespace packraid::services {
namespace {

constexpr std::chrono::milliseconds long_read{10};
constexpr std::chrono::milliseconds max_read_without_token{60};
/// A backend may make 20,000 calls at once.
constexpr std::chrono::milliseconds max_read_with_token{600};
/// With less from any one connection, the time went to many, as in a rush of TLS handshakes.
constexpr std::int64_t min_flood_bytes = std::int64_t{64} << 10U;
constexpr std::chrono::milliseconds max_wait_for_token{500};

void cut_off_flood(TcpConnection& sender) {
  sender.cut_off();
  report_cut_off(sender.network(), "flood");
}

}  // namespace

FloodWatch::FloodWatch(std::thread& reader, const std::atomic<std::uint64_t>& returns,
                       const TcpListener& listener)
    : returns_(returns), listener_(listener) {
  pthread_getcpuclockid(reader.native_handle(), &reader_clock_);
}

void FloodWatch::check() {
  const std::chrono::nanoseconds cpu_time = cpu_time_of(reader_clock_);
  if (const std::uint64_t returns = returns_; std::exchange(returns_seen_, returns) != returns) {
    cpu_time_then_ = cpu_time;
    received_then_.clear();
    resume_or_cut_off_paused();
  }
  const std::chrono::nanoseconds spent = cpu_time - cpu_time_then_;
  if (spent < long_read) return;
  if (received_then_.empty()) return note_received_bytes();
  if (spent < max_read_without_token) return;

  const std::shared_ptr<TcpConnection> sender = heaviest_sender();
  if (!sender || (sender->has_shown_token() && spent < max_read_with_token)) return;
  if (!sender->has_shown_token() && sender->pause()) {
    paused_.push_back({sender});
  } else {
    cut_off_flood(*sender);
  }
  cpu_time_then_ = cpu_time;
  received_then_.clear();
}

void FloodWatch::resume_or_cut_off_paused() {
  const auto now = std::chrono::steady_clock::now();
  for (Paused& paused : std::exchange(paused_, {})) {
    if (paused.connection->was_cut_off()) continue;
    if (!paused.deadline) paused.deadline = now + max_wait_for_token;
    if (paused.connection->has_shown_token()) {
      paused.connection->resume();
    } else if (now >= *paused.deadline) {
      cut_off_flood(*paused.connection);
    } else {
      paused_.push_back(std::move(paused));
    }
  }
}

void FloodWatch::note_received_bytes() {
  for (const std::shared_ptr<TcpConnection>& connection : listener_.connections()) {
    if (const auto bytes = connection->bytes_received()) received_then_.emplace_back(connection, *bytes);
  }
}

std::shared_ptr<TcpConnection> FloodWatch::heaviest_sender() const {
  std::shared_ptr<TcpConnection> heaviest;
  std::int64_t max_bytes = min_flood_bytes;
  for (const auto& [connection, before] : received_then_) {
    const std::int64_t bytes = connection->bytes_received().value_or(before) - before;
    if (bytes < max_bytes || connection->was_cut_off()) continue;
    heaviest = connection;
    max_bytes = bytes;
  }
  return heaviest;
}

}  // namespace packraid::services
