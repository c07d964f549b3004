#include "services/transport/connections/connection_limits.hpp"

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <algorithm>
#include <climits>

#include "services/common/logging.hpp"
#include "services/common/metrics.hpp"
#include "sim/core/fail.hpp"

namespace packraid::services {
namespace {

constexpr int max_spare_connections = 256;
constexpr std::size_t max_closing_connections = 32;

}  // namespace

int connections_that_fit(int files) {
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  const int all = static_cast<int>(std::min<rlim_t>(descriptors.rlim_cur, INT_MAX));
  return std::max(all - files, all / 2);
}

void report_cut_off(const std::string& network, const char* reason) {
  static OncePerSecond line;
  connections_cut_off(reason).Increment();
  if (line.is_due()) spdlog::warn("a connection from {} was cut off: {}", network, reason);
}

ConnectionLimits::ConnectionLimits(const ConnectionSettings& settings)
    : settings_(settings),
      max_busy_(settings.max_connections -
                std::clamp(settings.max_connections / 8, 1, max_spare_connections)) {}

void ConnectionLimits::admit(const std::shared_ptr<ClientConnection>& connection) {
  const std::lock_guard lock(mutex_);
  const auto same = idle_.find(connection->network());
  if (same != idle_.end() && std::ssize(same->second) >= settings_.max_idle_per_address) {
    cut_off_oldest(connection->network(), "address-connections");
  } else if (std::ssize(open_) >= settings_.max_connections) {
    cut_off_oldest(std::get<std::string>(*ranks_.rbegin()), "max-connections");
  }
  set_idle(open_[connection.get()] = {connection}, true);
}

void ConnectionLimits::forget(const ClientConnection& connection) {
  const std::lock_guard lock(mutex_);
  const auto found = open_.find(&connection);
  if (found == open_.end()) return;
  if (found->second.calls > 0) {
    --busy_;
  } else {
    set_idle(found->second, false);
  }
  open_.erase(found);
}

bool ConnectionLimits::is_backed_up() {
  const std::lock_guard lock(mutex_);
  std::erase_if(closing_, [](const auto& connection) { return !connection->is_open(); });
  return closing_.size() >= max_closing_connections;
}

Status ConnectionLimits::begin_call(const ClientConnection& connection) {
  const std::lock_guard lock(mutex_);
  const auto found = open_.find(&connection);
  if (found == open_.end()) return {};  // It is closing, and the call will end with it.
  Entry& entry = found->second;
  if (entry.calls == 0) {
    if (busy_ >= max_busy_) return fail("TOO_MANY_CALLS", "{} connections carry calls already", busy_);
    set_idle(entry, false);
    ++busy_;
  }
  ++entry.calls;
  return {};
}

void ConnectionLimits::end_call(const ClientConnection& connection) {
  const std::lock_guard lock(mutex_);
  const auto found = open_.find(&connection);
  if (found == open_.end() || --found->second.calls > 0) return;
  --busy_;
  set_idle(found->second, true);
}

bool ConnectionLimits::is_accepting() const {
  return std::chrono::steady_clock::now() - std::chrono::seconds(1) > failed_at_.load();
}

ConnectionLimits::Tally ConnectionLimits::tally() const {
  const std::lock_guard lock(mutex_);
  return {static_cast<int>(open_.size()), busy_, max_busy_};
}

void ConnectionLimits::set_idle(Entry& entry, bool idle) {
  const std::string& network = entry.connection->network();
  std::map<std::int64_t, Entry*>& queue = idle_[network];
  const auto rank = [&] { return Rank(queue.size(), -queue.begin()->first, network); };
  if (!queue.empty()) ranks_.erase(rank());
  if (idle) {
    entry.idle_since = ++sequence_;
    queue.emplace(entry.idle_since, &entry);
  } else {
    queue.erase(entry.idle_since);
  }
  if (queue.empty()) {
    idle_.erase(network);
  } else {
    ranks_.insert(rank());
  }
}

void ConnectionLimits::cut_off_oldest(const std::string& network, const char* reason) {
  Entry& oldest = *idle_.at(network).begin()->second;
  const std::shared_ptr<ClientConnection> connection = oldest.connection;
  set_idle(oldest, false);
  open_.erase(connection.get());
  if (!connection->is_open()) return;
  connection->cut_off();
  closing_.push_back(connection);
  report_cut_off(connection->network(), reason);
}

}  // namespace packraid::services
