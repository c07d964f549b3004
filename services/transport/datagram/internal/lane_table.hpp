#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>

#include "services/common/datagram_port.hpp"
#include "services/transport/datagram/datagram_limits.hpp"
#include "services/transport/datagram/internal/datagram_queue.hpp"
#include "services/transport/datagram/internal/outbox.hpp"
#include "wire/dtls/dtls_connection.hpp"

namespace packraid::services {

/// A port's lanes: those on offer by their secret, and connected ones by their client's address. It decides
/// where each datagram goes, and has no socket. Thread-safe. It must outlive its lanes.
class LaneTable {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit LaneTable(const DatagramLimits& limits);

  /// Sets the secret that connects to it.
  std::unique_ptr<DatagramLane> open(std::string& secret, Time now);
  /// Hands each to its lane, or to `handshake_queue`, or drops it. Returns whether that queue got any.
  bool deliver(std::span<const Datagram> datagrams);

  /// Whether a handshake is under way with this client. A lane at the same address goes on meanwhile.
  void set_handshaking(const UdpAddress& client, bool is_handshaking);
  /// Gives an established connection to the lane whose secret it has shown. False if there is no such lane.
  bool connect(std::string_view secret, const UdpPath& path, std::unique_ptr<wire::DtlsConnection> connection,
               Time now);

  std::size_t connected_lanes() const { return connected_lanes_; }
  DatagramQueue& handshake_queue() { return handshake_queue_; }
  /// What the lanes have sent.
  Outbox& outbox() { return outbox_; }

 private:
  class Lane;
  using Digest = std::array<unsigned char, 32>;
  struct Route {
    Lane* lane = nullptr;
    bool is_handshaking = false;
  };

  static Digest digest_of(std::string_view secret);
  /// Returns whether it is for the handshakes, too or instead.
  bool route_one(const Datagram& datagram);
  void forget(const Lane& lane);

  const DatagramLimits limits_;
  DatagramQueue handshake_queue_;
  Outbox outbox_;
  std::atomic<std::size_t> connected_lanes_ = 0;

  std::mutex mutex_;
  std::map<Digest, Lane*> offers_;  // By digest, so the time that a search takes tells nothing of a secret.
  std::unordered_map<UdpAddress, Route, UdpAddress::Hash> routes_;
};

}  // namespace packraid::services
