#include "services/session/recorded_session.hpp"

#include "services/session/recording_folder.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

/// What a waiting recording holds besides its header and ticks: a compressor, and the stages' layouts. Levels
/// are shared, and so not counted.
constexpr std::size_t held_start_bytes = std::size_t{128} << 10U;

}  // namespace

RecordedSession::RecordedSession(session::Session session, const v1::RecordingHeader& header,
                                 RecordingSink sink)
    : session_(std::move(session)) {
  if (!sink) return;
  const auto start = [header, stages = stage_records(session_), levels = level_records(session_)] {
    return wire::encode_start(header) + stages() + levels();
  };
  if (sink.append(start, header.ByteSizeLong() + held_start_bytes))
    recording_ = Recording{header.session_id(), std::move(sink)};
}

Status RecordedSession::join(Seat seat, ParticipantId participant, const session::Loadout& loadout) {
  v1::RecordedCall& call = add_call(v1::RecordedCall::JOIN, seat);
  call.set_participant(participant.value);
  wire::write_loadout(loadout, call);
  return apply_newest_call();
}

Status RecordedSession::submit(Seat seat, const v1::PlayerInput& input) {
  if (!recording_) return session_.submit(seat, TRY(wire::read_input(input)));
  v1::RecordedCall& call = add_call(v1::RecordedCall::INPUT, seat);
  *call.mutable_input() = input;
  call.DiscardUnknownFields();  // Or a client could fill the recording with them.
  return apply_newest_call();
}

Status RecordedSession::order(const v1::EnemyOrder& order) {
  if (orders_since_tick_ == max_orders_per_tick)
    return fail("TOO_MANY_MESSAGES", "a session takes at most {} orders between two ticks",
                max_orders_per_tick);
  v1::RecordedCall& call = add_call(v1::RecordedCall::ORDER, {});
  *call.mutable_order() = order;
  call.DiscardUnknownFields();
  TRY(apply_newest_call());
  ++orders_since_tick_;
  return {};
}

Status RecordedSession::call(v1::RecordedCall::Kind kind, Seat seat) {
  add_call(kind, seat);
  return apply_newest_call();
}

v1::RecordedCall& RecordedSession::add_call(v1::RecordedCall::Kind kind, Seat seat) {
  v1::RecordedCall& call = *next_.add_calls();
  call.set_kind(kind);
  call.set_seat(seat.value);
  return call;
}

Status RecordedSession::apply_newest_call() {
  Status status = wire::apply(*next_.calls().rbegin(), session_);
  if (!status || !recording_) next_.mutable_calls()->RemoveLast();
  return status;
}

void RecordedSession::tick(bool last) {
  orders_since_tick_ = 0;
  if (!recording_) return session_.tick();
  recording_->within_tick = true;
  session_.tick();
  // A script's fault is yet to be marked.
  if (!record_tick(*recording_, last && !session_.rules_fault())) recording_.reset();
  next_.clear_calls();
}

bool RecordedSession::record_tick(Recording& recording, bool last) {
  next_.set_state_hash(session_.hash());
  next_.set_last(last);
  Result<wire::PendingTick> record = recording.recorder.encode(next_, session_);
  if (!record) {
    report_stopped_recording(recording.session_id, record.error().message);
    return false;
  }
  const bool taken = recording.sink.append(std::move(record->compress), record->held_bytes);
  ++recording.ticks;
  recording.within_tick = false;
  return taken && !last;
}

void RecordedSession::end_by_fault(const std::string& what) noexcept {
  if (!recording_) return;
  try {
    v1::RecordedMark mark;
    mark.set_kind(v1::RecordedMark::FAULT);
    mark.set_tick(recording_->ticks + (recording_->within_tick || !next_.calls().empty() ? 1 : 0));
    mark.set_text(what);
    mark.mutable_calls()->Swap(next_.mutable_calls());
    recording_->sink.append([mark] { return wire::encode_mark(mark); }, mark.SpaceUsedLong());
  } catch (const std::exception& error) {
    report_stopped_recording(recording_->session_id, error.what());
  }
  recording_.reset();
}

}  // namespace packraid::services
