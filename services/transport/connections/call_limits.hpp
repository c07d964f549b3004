#pragma once

#include <memory>
#include <string_view>
#include <unordered_map>

#include "services/transport/connections/connection_limits.hpp"

// The calls that a transport holds, in two pools, so that those with no token cannot crowd out the others.
namespace packraid::services {

/// Health and reflection, which are gRPC's standard services.
inline bool needs_no_token(std::string_view method) { return method.starts_with("/grpc."); }

/// The places for calls that need a token. For one thread.
class CallSlots {
 public:
  CallSlots(ConnectionLimits& connections, int max_calls)
      : connections_(connections), max_calls_(max_calls) {}

  bool are_full() const { return taken_ >= max_calls_; }
  /// Fails with TOO_MANY_CALLS. `connection` is null for the process's own. A call that the gate refuses
  /// gives its place back at once, and any other as it closes.
  Status take(const ClientConnection* connection);
  void give_back(const ClientConnection* connection);

 private:
  ConnectionLimits& connections_;
  const int max_calls_;
  int taken_ = 0;
};

/// The calls with no place: those that need no token, and refusals that their callers have yet to read. They
/// cannot be limited by refusing more, so a connection that holds too many is cut off. For one thread.
class SlotlessCalls {
 public:
  static constexpr int max_per_connection = 1024;

  explicit SlotlessCalls(int max_calls) : max_calls_(max_calls) {}

  /// Once this has cut a connection off, add no more of its calls.
  void add(ClientConnection& connection);
  void remove(ClientConnection& connection);

 private:
  const int max_calls_;
  std::unordered_map<ClientConnection*, int> counts_;
  int total_ = 0;
};

}  // namespace packraid::services
