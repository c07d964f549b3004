#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <memory>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "services/transport/connections/tcp_listener.hpp"

namespace packraid::services {

/// gRPC 1.51 reads a socket for as long as it holds anything, and builds a call of 10 kB for every 20 bytes,
/// before it hands over the first or turns to another socket. This cuts off a connection that keeps the
/// reading thread from returning. It goes by that thread's CPU time, so a starved machine cuts off nobody.
///
/// A connection's token is not known until its first call is handed over. So one that has shown none is
/// paused, which lets the thread return, and is cut off only if it then shows none.
class FloodWatch {
 public:
  FloodWatch(std::thread& reader, const std::atomic<std::uint64_t>& returns, const TcpListener& listener);

  /// Call it every 20 ms or so, from one other thread.
  void check();

 private:
  struct Paused {
    std::shared_ptr<TcpConnection> connection;
    std::optional<std::chrono::steady_clock::time_point> deadline;  ///< Set once the thread has returned.
  };

  void resume_or_cut_off_paused();
  void note_received_bytes();
  std::shared_ptr<TcpConnection> heaviest_sender() const;

  const std::atomic<std::uint64_t>& returns_;
  const TcpListener& listener_;
  clockid_t reader_clock_{};

  std::uint64_t returns_seen_ = 0;
  std::chrono::nanoseconds cpu_time_then_{};
  std::vector<std::pair<std::shared_ptr<TcpConnection>, std::int64_t>> received_then_;
  std::vector<Paused> paused_;
};

}  // namespace packraid::services
