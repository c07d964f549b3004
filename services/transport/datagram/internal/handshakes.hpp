#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "services/common/metrics.hpp"
#include "services/common/rate.hpp"
#include "services/transport/datagram/internal/lane_table.hpp"

namespace packraid::services {

/// Takes clients from their first datagram to their lane: the cookie, the handshake, and then the secret. It
/// keeps nothing for an address until that has returned its cookie. For one thread.
class Handshakes {
 public:
  using Time = LaneTable::Time;

  Handshakes(wire::DtlsContext context, LaneTable& lanes, Outbox& outbox, const DatagramLimits& limits);

  /// One from the table's `handshake_queue`.
  void take(const Datagram& datagram, Time now);
  /// Repeats lost flights, and ends handshakes that took too long. Call it often while any are pending.
  void check_timers(Time now);
  std::size_t pending() const { return pending_.size(); }

 private:
  struct Handshake {
    UdpPath path;
    std::string client_random;
    Time began_at;
    std::unique_ptr<wire::DtlsConnection> connection;
    int datagrams = 0;
    int encrypted_records = 0;
  };
  struct NetworkUse {
    Rate rate;
    int pending = 0;
  };

  std::string cookie_for(const UdpAddress& client, std::string_view client_random, Time now) const;
  void take_client_hello(const Datagram& datagram, std::string_view client_random, Time now);
  bool admit(const UdpAddress& client, Time now);
  void advance(Handshake& handshake, std::string_view datagram);
  void take_secret(Handshake& handshake, std::string_view datagram, Time now);
  void end(UdpAddress client, prometheus::Counter& outcome);

  const wire::DtlsContext context_;
  LaneTable& lanes_;
  Outbox& outbox_;
  const DatagramLimits limits_;
  const std::string cookie_key_;
  std::unique_ptr<wire::DtlsConnection> listener_;  // Answers every address that has shown no cookie.
  std::unordered_map<UdpAddress, Handshake, UdpAddress::Hash> pending_;
  Rate rate_;
  std::map<IpBytes, NetworkUse> networks_;
};

}  // namespace packraid::services
