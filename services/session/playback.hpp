#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "content/sessions/game_library.hpp"
#include "wire/recording.hpp"

namespace packraid::services {

/// A recorded session simulated again, a tick at a time, and checked against the recorded state hashes.
class Playback {
 public:
  /// Fails as `RecordingReader::open` does, or with CONTENT_MISMATCH.
  static Result<Playback> open(std::string recording, content::GameLibrary& library);

  /// Runs the next tick; false when there is none. Fails with RECORDING_DAMAGED, or with REPLAY_DIVERGED at
  /// the first tick that differs.
  Result<bool> step();

  const session::Session& session() const { return session_; }
  const v1::RecordingHeader& header() const { return reader_.header(); }
  /// The calls that were made before the last tick.
  const v1::RecordedTick& recorded() const { return recorded_; }

 private:
  Playback(wire::RecordingReader reader, session::Session session)
      : reader_(std::move(reader)), session_(std::move(session)) {}
  Error diverged(Ticks tick, const std::string& how) const;

  wire::RecordingReader reader_;
  session::Session session_;
  v1::RecordedTick recorded_;
};

}  // namespace packraid::services
