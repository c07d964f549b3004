#pragma once

#include <poll.h>

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "services/transport/connections/tcp_connection.hpp"

namespace packraid::services {

/// Accepts connections on a thread of its own, within a process's limits, and hands them to a transport. When
/// it cannot accept, it says so and keeps trying.
class TcpListener {
 public:
  /// Called on the listener's thread. It owns the descriptor, which does not block and delays no write.
  using Serve = std::function<void(int descriptor, std::shared_ptr<TcpConnection>)>;

  /// `limits` must outlive it.
  explicit TcpListener(ConnectionLimits& limits) : limits_(limits) {}
  TcpListener(const TcpListener&) = delete;
  TcpListener& operator=(const TcpListener&) = delete;
  ~TcpListener() { stop(); }

  /// Binds each of this machine's addresses that `host` stands for, and returns the port, which is a free one
  /// for 0. "::" takes IPv4 too. Fails with CANNOT_LISTEN and the system's words.
  Result<int> bind(const std::string& host, int port);
  /// The same for HOST:PORT, which it returns with the port that was bound. Either wildcard stands for both.
  Result<std::string> bind_address(const std::string& address);
  void start(Serve serve);
  /// Closes the port. Connections go on.
  void stop();

  ConnectionLimits& limits() const { return limits_; }
  /// Null if there is none from there. Thread-safe, as is `connections`.
  std::shared_ptr<TcpConnection> find(const std::string& host, int port) const;
  std::vector<std::shared_ptr<TcpConnection>> connections() const;

 private:
  void run(const std::stop_token& stop, const Serve& serve);
  void accept_one(int port_descriptor, const Serve& serve);
  void forget(int descriptor);
  void forget_closed();

  ConnectionLimits& limits_;
  std::vector<pollfd> ports_;
  std::unordered_map<int, std::shared_ptr<TcpConnection>> by_descriptor_;  // The listener's thread only.
  mutable std::mutex mutex_;
  std::map<std::pair<std::string, int>, std::shared_ptr<TcpConnection>> by_peer_;
  std::jthread thread_;
};

}  // namespace packraid::services
