#pragma once

#include "services/transport/datagram/internal/datagram_metrics.hpp"
#include "services/transport/datagram/internal/datagram_queue.hpp"

namespace packraid::services {

/// Datagrams on their way to the socket. Thread-safe.
class Outbox {
 public:
  /// If it is full, the datagram is lost.
  void send(const Datagram& datagram) {
    if (!queue_.push(datagram)) datagram_metrics().send_failed.Increment();
  }
  void take_all(DatagramList& taken) { queue_.take_all(taken); }

 private:
  static constexpr std::size_t max_datagrams = 16'384;
  static constexpr std::size_t max_bytes = std::size_t{8} << 20U;

  DatagramQueue queue_{max_datagrams, max_bytes};
};

}  // namespace packraid::services
