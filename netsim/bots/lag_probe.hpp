#pragma once

#include <cstdint>

#include "netsim/test_host/test_host.hpp"

namespace packraid::netsim {

constexpr double max_lane_delay_ms = 130;

/// What players of the client library saw of the link, over all peers.
struct LagReport {
  int starts = 0;  ///< Times that a player set off from standing still, with room to move.
  int starts_shown_at_once = 0;
  int jumps = 0;
  int dashes = 0;
  double correction_p99_m = 0;  ///< Of the predicted position, by each frame from the server.
  double correction_max_m = 0;
  int drawn_frames = 0;
  int frozen_frames = 0;
  int shots = 0;  ///< Aimed at the middle of a running enemy, as drawn.
  int hits = 0;
  double delay_ms = 0;  ///< Of interpolation, at the end.
  Histogram input_to_frame;
  wire::Lane lane = wire::Lane::stream;  ///< That the players were to use.
  LaneShare share;

  double frozen_percent() const { return 100.0 * frozen_frames / drawn_frames; }
  double hit_percent() const { return 100.0 * hits / shots; }
  /// The targets of docs/clients.md.
  bool passed() const {
    return starts > 0 && starts_shown_at_once == starts && correction_p99_m < 0.05 && frozen_percent() < 1 &&
           hit_percent() >= 95 &&
           (lane == wire::Lane::stream || (delay_ms <= max_lane_delay_ms && share.is_mostly_datagrams()));
  }
};

/// Bots that draw 60 frames a second through `client::PlayLoop` run, jump and dash about a level, and shoot
/// at a pack. `level` is a path, or empty for the yard.
Result<LagReport> probe_lag(TestHost& test_host, content::GameLibrary& library, int peers, Micros duration,
                            std::uint64_t seed, const std::string& level = {});

}  // namespace packraid::netsim
