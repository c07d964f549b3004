#pragma once

#include <chrono>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "services/common/stream.hpp"
#include "services/transport/connections/tcp_connection.hpp"

namespace packraid::services {

/// gRPC 1.51 takes in a whole message, of up to 4 GiB, before it checks its size, and shows nothing of it
/// meanwhile. So this compares what a socket has received with the messages that came out of it, while a call
/// waits for one, and ends the call once the difference is more than lawful messages could make. Thread-safe.
class MessageWatch {
 public:
  using Time = std::chrono::steady_clock::time_point;

 private:
  struct Usage {
    std::int64_t delivered_bytes = 0;
    int readers = 0;
    int readers_with_token = 0;
  };
  struct Reader {
    std::shared_ptr<Stream> call;
    std::shared_ptr<TcpConnection> connection;
    Usage* usage;
    bool has_token;
    Time since;
    std::optional<std::int64_t> undelivered_at_first;
    bool refused = false;
  };

 public:
  using Handle = std::list<Reader>::iterator;

  explicit MessageWatch(int max_message_bytes) : max_message_bytes_(max_message_bytes) {}
  int max_message_bytes() const { return max_message_bytes_; }

  /// The call waits for messages until it is removed.
  Handle add(std::shared_ptr<Stream> call, std::shared_ptr<TcpConnection> connection, bool has_token,
             Time now);
  void got_message(Handle reader, std::size_t bytes, Time now);
  void remove(Handle reader);

  /// Call it every 20 ms or so, with the CPU time that the process has used. Reading megabytes takes CPU
  /// time, on whichever thread. So while little is used, most calls return at once, and spare each quiet
  /// socket two system calls.
  void check(Time now, std::chrono::nanoseconds cpu_time);

 private:
  void check_size(Reader& reader, std::int64_t received_bytes) const;

  const int max_message_bytes_;
  std::mutex mutex_;
  Time checked_at_;
  std::chrono::nanoseconds cpu_time_at_check_{};
  std::list<Reader> readers_;  // The longest wait first.
  std::unordered_map<const TcpConnection*, Usage> usage_;
};

}  // namespace packraid::services
