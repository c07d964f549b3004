#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "content/sessions/game_library.hpp"
#include "services/session/script_fault.hpp"
#include "wire/recording.hpp"
#include "wire/recording_reader.hpp"

namespace packraid::services {

/// A recorded session simulated again, a tick at a time, and checked against the recorded state hashes.
class Playback {
 public:
  struct Divergence {
    int tick = 0;  ///< The first that differs.
    Error error;   ///< REPLAY_DIVERGED.
  };

  /// Fails as `RecordingReader::open` and `recorded_game` do.
  static Result<Playback> open(std::string recording, content::GameLibrary& library);
  /// `library` may be null.
  static Result<Playback> open(wire::RecordingReader recording, content::GameLibrary* library);

  /// Runs the next tick, whether or not those before it differed; false when there is none. Fails with
  /// RECORDING_DAMAGED, or with REPLAY_DIVERGED if the simulation throws. Do not call it after a failure.
  Result<bool> play_on();
  /// The same, but a tick that differs is a failure.
  Result<bool> step();
  /// After the last tick: makes the calls and the tick in which a fault ended the session. Fails if it breaks
  /// here too. The session is of no use afterwards.
  Status repeat(const v1::RecordedMark& fault);
  /// How the scripts have failed here, if they have.
  std::optional<ScriptFault> script_fault() const;

  const session::Session& session() const { return session_; }
  const v1::RecordingHeader& header() const { return reader_.header(); }
  /// The calls that were made before the last tick.
  const v1::RecordedTick& recorded() const { return recorded_; }
  /// Of the session, as the recording's format computes it.
  std::uint64_t hash() const { return reader_.format() == 1 ? session_.format1_hash() : session_.hash(); }
  const std::optional<Divergence>& divergence() const { return divergence_; }

 private:
  Playback(wire::RecordingReader reader, session::Session session)
      : reader_(std::move(reader)), session_(std::move(session)) {}
  void run_recorded_tick();
  void note_difference(const std::string& how);

  wire::RecordingReader reader_;
  session::Session session_;
  v1::RecordedTick recorded_;
  std::optional<Divergence> divergence_;
};

/// "failed_check" or "fault".
const char* kind_name(const v1::RecordedMark& mark);
/// A script's fault has a line for each frame of its traceback. Any other mark has one line.
std::string printable_text(const v1::RecordedMark& mark);
/// A recording's or a script's text as it may be shown: with control characters and invalid UTF-8 escaped.
std::string printable(std::string_view text);

}  // namespace packraid::services
