#pragma once

#include "services/common/metrics.hpp"

namespace packraid::services {

struct DatagramMetrics {
  static prometheus::Counter& datagrams(const char* direction) {
    return counter("packraid_datagrams_total", "UDP datagrams, handshakes included",
                   {{"direction", direction}});
  }
  static prometheus::Counter& bytes(const char* direction) {
    return counter("packraid_datagram_bytes_total", "Their UDP payload, with what DTLS adds",
                   {{"direction", direction}});
  }
  static prometheus::Counter& handshakes(const char* outcome) {
    return counter("packraid_datagram_handshakes_total", "DTLS handshakes from verified addresses",
                   {{"outcome", outcome}});
  }
  static prometheus::Counter& dropped(const char* reason) {
    return counter("packraid_datagrams_dropped_total", "Datagrams that were dropped", {{"reason", reason}});
  }

  prometheus::Counter& datagrams_in = datagrams("in");
  prometheus::Counter& datagrams_out = datagrams("out");
  prometheus::Counter& bytes_in = bytes("in");
  prometheus::Counter& bytes_out = bytes("out");

  prometheus::Counter& offers = counter("packraid_datagram_offers_total", "Lanes offered to players");
  prometheus::Counter& connected = handshakes("connected");
  prometheus::Counter& bad_secret = handshakes("bad-secret");
  prometheus::Counter& failed = handshakes("failed");
  prometheus::Counter& timed_out = handshakes("timed-out");
  prometheus::Counter& refused = handshakes("refused");

  prometheus::Counter& malformed = dropped("malformed");
  prometheus::Counter& no_lane = dropped("no-lane");
  prometheus::Counter& not_authentic = dropped("not-authentic");
  prometheus::Counter& lane_full = dropped("lane-full");
  prometheus::Counter& handshake_queue_full = dropped("handshake-queue-full");
  prometheus::Counter& receive_buffer_full = dropped("receive-buffer-full");
  prometheus::Counter& send_failed = dropped("send-failed");
};

inline DatagramMetrics& datagram_metrics() {
  static DatagramMetrics all;
  return all;
}

}  // namespace packraid::services
