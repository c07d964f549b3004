#pragma once

#include <optional>
#include <string>

#include "services/session/recorded_game.hpp"
#include "services/session/recording_sink.hpp"
#include "sim/session/session.hpp"
#include "wire/state_recorder.hpp"

namespace packraid::services {

/// How many orders a session takes between two ticks. All of them must fit in one tick's record.
constexpr int max_orders_per_tick = 1024;

/// A simulation that can be changed only by calls that a recording can hold.
class RecordedSession {
 public:
  /// Records nothing if `sink` is empty. The header should have been through `carry_rules`.
  RecordedSession(session::Session session, const v1::RecordingHeader& header, RecordingSink sink);

  const session::Session& operator*() const { return session_; }
  const session::Session* operator->() const { return &session_; }

  Status join(Seat seat, ParticipantId participant, const session::Loadout& loadout = {});
  Status submit(Seat seat, const v1::PlayerInput& input);
  /// Fails as `wire::read_order` and `Session::order` do, or with TOO_MANY_MESSAGES.
  Status order(const v1::EnemyOrder& order);
  Status call(v1::RecordedCall::Kind kind, Seat seat = {});
  /// The sink has the tick before this returns.
  void tick(bool last);
  /// Ends the recording with a mark that says what broke. It does not read the session.
  void end_by_fault(const std::string& what) noexcept;

 private:
  struct Recording {
    std::string session_id;
    RecordingSink sink;
    wire::StateRecorder recorder;
    int ticks = 0;
    bool within_tick = false;
  };

  v1::RecordedCall& add_call(v1::RecordedCall::Kind kind, Seat seat);
  Status apply_newest_call();
  /// Whether the recording goes on.
  bool record_tick(Recording& recording, bool last);

  session::Session session_;
  std::optional<Recording> recording_;
  v1::RecordedTick next_;
  int orders_since_tick_ = 0;
};

}  // namespace packraid::services
