#pragma once

#include <deque>
#include <optional>

#include "wire/recording_reader.hpp"
#include "wire/snapshot.hpp"

namespace packraid::wire {

/// How far back the cues of a `TickState` go.
constexpr Ticks recent_cue_span{30};

/// A recorded session at one tick. Positions are right to a centimetre.
struct TickState {
  Snapshot snapshot;
  v1::SessionStatus status;
  std::deque<session::Cue> recent_cues;
};

/// Shows any tick of a recording of format 2 from the state that it holds, with no simulation.
class StateReader {
 public:
  explicit StateReader(RecordingReader recording) : recording_(std::move(recording)) {}

  const RecordingReader& recording() const { return recording_; }
  /// See `RecordingReader::extend`.
  void extend(std::string_view records) { recording_.extend(records); }
  /// It reads from the nearest key frame, or on from the last call if that is nearer. Tick 0 is empty. Fails
  /// with NO_SUCH_TICK or RECORDING_DAMAGED.
  Result<TickState> at(int tick);

 private:
  /// The sum of the changes since a key frame.
  struct Sum {
    std::vector<EntityRow> entities;
    std::vector<session::FieldValue> fields;
    v1::SessionStatus status;
    google::protobuf::RepeatedPtrField<v1::RecordedState::Route> routes;
  };

  Status read_next();
  /// False if it does not fit the sum.
  bool add(const v1::RecordedState& state);
  TickState tick_state() const;

  RecordingReader recording_;
  Sum sum_;
  std::deque<session::Cue> cues_;
  bool in_step_ = true;  ///< False after a failure, when the sum is not that of the reader's position.
};

}  // namespace packraid::wire
