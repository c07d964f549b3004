#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::services {

/// A client's connection, of any transport. Its methods are called from any thread, and do not block.
class ClientConnection {
 public:
  virtual ~ClientConnection() = default;

  /// Connections that give the same text share the limit of one address.
  virtual const std::string& network() const = 0;
  /// Makes the transport close it soon.
  virtual void cut_off() = 0;
  virtual bool is_open() const = 0;
};

struct ConnectionSettings {
  int max_connections = 50'000;  ///< On all ports together.
  int max_idle_per_address = 1024;
};

/// How many connections this process has descriptors for, if it keeps `files` of them for other things.
int connections_that_fit(int files);

/// Decides which connections a process keeps, on all its ports. A connection is busy while it carries a call
/// that was let in on a token, and idle otherwise. A new one is always taken, and at a limit an idle one
/// makes way for it: the oldest of the address that has most. Busy ones are never cut off, and may not take
/// the last eighth of the room (at most 256). So callers with no token cannot shut anyone out, and a health
/// check always gets in. Thread-safe.
class ConnectionLimits {
 public:
  explicit ConnectionLimits(const ConnectionSettings& settings = {});

  void admit(const std::shared_ptr<ClientConnection>& connection);
  /// For a connection that has closed.
  void forget(const ClientConnection& connection);
  /// Whether a listener should wait, since many that made way still hold their descriptors.
  bool is_backed_up();

  /// Fails with TOO_MANY_CALLS. Each success needs an `end_call`.
  Status begin_call(const ClientConnection& connection);
  void end_call(const ClientConnection& connection);

  void note_failed_accept() { failed_at_ = std::chrono::steady_clock::now(); }
  /// False for a second after a listener could not take a connection.
  bool is_accepting() const;

  struct Tally {
    int open;
    int busy;
    int max_busy;
  };
  Tally tally() const;

 private:
  struct Entry {
    std::shared_ptr<ClientConnection> connection;
    int calls = 0;
    std::int64_t idle_since = 0;  ///< A value of `sequence_`.
  };
  /// An address's count of idle connections, how long its oldest has been idle, and the address.
  using Rank = std::tuple<std::size_t, std::int64_t, std::string>;

  void set_idle(Entry& entry, bool idle);
  void cut_off_oldest(const std::string& network, const char* reason);

  const ConnectionSettings settings_;
  const int max_busy_;
  std::atomic<std::chrono::steady_clock::time_point> failed_at_ =
      std::chrono::steady_clock::time_point::min();

  mutable std::mutex mutex_;
  std::unordered_map<const ClientConnection*, Entry> open_;
  std::unordered_map<std::string, std::map<std::int64_t, Entry*>> idle_;  // By address, oldest first.
  std::set<Rank> ranks_;
  std::vector<std::shared_ptr<ClientConnection>> closing_;
  std::int64_t sequence_ = 0;
  int busy_ = 0;
};

inline constexpr std::array cut_off_reasons{"max-connections", "address-connections", "max-message-bytes",
                                            "unread-replies", "flood"};

/// Counts a connection that the server cut off, and logs up to one a second.
void report_cut_off(const std::string& network, const char* reason);

}  // namespace packraid::services
