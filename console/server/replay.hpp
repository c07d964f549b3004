#pragma once

#include <memory>
#include <optional>
#include <string>

#include "console/server/routes.hpp"
#include "packraid/v1/console.pb.h"
#include "services/session/playback.hpp"
#include "wire/state_reader.hpp"
#include "wire/state_recorder.hpp"

namespace packraid::console {

/// One recording in the console. Its ticks are shown from recorded state, while a simulation checks their
/// hashes a little at a time. Format 1 holds no state, so that simulation also records it, in memory.
class Replay {
 public:
  /// Fails as `RecordingReader::open` does; for format 1, also with CONTENT_MISMATCH or DEV_ONLY.
  static Result<Replay> open(std::string bytes, bool uploaded, const ReplaySettings& settings);

  bool checking() const { return checking_; }
  /// Simulates a few more ticks.
  void check_more();
  /// False while `check_more` still has to reach the tick.
  bool can_show(std::uint32_t tick) const;
  /// As changes to the observation before. A tick past the end shows the last.
  Result<v1::Observation> show(std::uint32_t tick);

 private:
  Replay(wire::RecordingReader recording, wire::RecordingReader states,
         std::shared_ptr<content::GameLibrary> games);
  Result<bool> check_next_tick();
  Status record_state(const services::Playback& playback);
  int last_tick() const;
  void write_frame(wire::TickState moment, v1::Frame& frame);
  void write_findings(v1::Observation& observation) const;

  wire::RecordingReader recording_;
  wire::StateReader states_;
  std::shared_ptr<content::GameLibrary> games_;

  bool checking_ = true;
  int checked_ticks_ = 0;
  std::optional<services::Playback> playback_;
  wire::StateRecorder recorder_;
  std::optional<services::Playback::Divergence> divergence_;
  std::optional<services::ScriptFault> script_fault_;  ///< That the simulation has met.
  std::string unchecked_;

  std::optional<wire::Snapshot> shown_;
};

}  // namespace packraid::console
