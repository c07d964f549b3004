#include "services/session/recorded_session.hpp"

#include "sim/core/fail.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {

RecordedSession::RecordedSession(session::Session session, const v1::RecordingHeader& header,
                                 RecordingSink sink)
    : session_(std::move(session)), sink_(std::move(sink)) {
  if (!sink_) return;
  const std::string start = wire::encode_start(header);
  recorded_bytes_ = start.size();
  sink_(start);
}

Status RecordedSession::submit(Seat seat, const v1::PlayerInput& input) {
  if (!sink_) return session_.submit(seat, TRY(wire::read_input(input)));
  v1::RecordedCall& call = *next_.add_calls();
  call.set_seat(seat.value);
  *call.mutable_input() = input;
  call.DiscardUnknownFields();  // Or a client could fill the recording with them.
  return apply_newest_call();
}

Status RecordedSession::call(v1::RecordedCall::Kind kind, Seat seat) {
  v1::RecordedCall& call = *next_.add_calls();
  call.set_kind(kind);
  call.set_seat(seat.value);
  return apply_newest_call();
}

Status RecordedSession::apply_newest_call() {
  Status status = wire::apply(*next_.calls().rbegin(), session_);
  if (!status) next_.mutable_calls()->RemoveLast();
  return status;
}

void RecordedSession::tick(bool last) {
  session_.tick();
  if (sink_) {
    next_.set_state_hash(session_.hash());
    next_.set_last(last);
    const std::string record = wire::encode_tick(next_);
    recorded_bytes_ += record.size();
    if (recorded_bytes_ <= wire::most_recording_bytes) sink_(record);
    if (recorded_bytes_ > wire::most_recording_bytes || last) sink_ = nullptr;
  }
  next_.Clear();
}

}  // namespace packraid::services
