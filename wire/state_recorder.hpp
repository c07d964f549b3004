#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "wire/recording.hpp"
#include "wire/snapshot.hpp"

namespace packraid::wire {

/// Encodes the ticks of one session together with what there is to show of each: see `v1::RecordedState`.
class StateRecorder {
 public:
  /// `session` has just run `tick`. Sets the tick's state. Fails with TICK_TOO_LARGE.
  Result<PendingTick> encode(v1::RecordedTick& tick, const session::Session& session);

 private:
  /// What was last written. A list's items are kept as hashes, since few change and writing one is slow.
  struct Baseline {
    Snapshot snapshot;
    std::optional<std::string> run;
    std::vector<std::uint64_t> enemies;
    std::vector<std::uint64_t> routes;
    std::vector<std::uint64_t> catalog;
    std::vector<std::uint64_t> squads;
    float splinter = 0;
    float leash = 0;
  };

  void write_frame(const session::Session& session, v1::Frame& frame);
  void write_enemies(const session::Session& session, v1::RecordedState& state);
  void write_squads(const session::Session& session, v1::RecordedState& state);

  TickEncoder encoder_;
  Baseline baseline_;
};

}  // namespace packraid::wire
