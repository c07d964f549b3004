#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "services/transport/connections/call_limits.hpp"
#include "services/transport/http/http_port.hpp"

namespace packraid::services {

/// How long a client has to take the server's last message, once the server is stopping.
constexpr Millis shutdown_notice_time{1000};

/// One client of a port. It lives for as long as it waits for something.
class PortConnection {
 public:
  virtual ~PortConnection() = default;
  /// The server is stopping. A call tells its client so, and then ends.
  virtual void stop() = 0;
};

class PortConnections {
 public:
  void add(const std::shared_ptr<PortConnection>& connection) {
    if (all_.size() >= tidy_at_) {
      std::erase_if(all_, [](const auto& weak) { return weak.expired(); });
      tidy_at_ = 2 * all_.size();
    }
    all_.push_back(connection);
  }

  void stop() {
    for (const auto& weak : all_) {
      if (const auto connection = weak.lock()) connection->stop();
    }
  }

 private:
  std::vector<std::weak_ptr<PortConnection>> all_;
  std::size_t tidy_at_ = 0;
};

/// What the connections of a port share, on its thread.
struct PortState {
  const HttpSettings settings;
  const Site site;
  CallSlots slots;
  PortConnections connections;
  std::atomic<int> open_calls = 0;  ///< Also read from other threads.
};

}  // namespace packraid::services
