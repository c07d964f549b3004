#include "wire/recording.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/session.hpp"
#include "wire/enemy_order.hpp"
#include "wire/session_messages.hpp"

namespace packraid::wire {
namespace {

/// With room for a script's traceback.
constexpr std::size_t max_mark_text_bytes = 8192;

std::string record_of(RecordKind kind, Deflater& deflater, std::string_view payload) {
  return frame_record(static_cast<char>(kind) + deflater.compress(payload));
}

std::string format_line() { return std::string(recording_magic) + encode_word(recording_version); }

session::Loadout read_loadout(const v1::RecordedCall& join) {
  if (!join.has_loadout()) return {};
  const v1::RecordedLoadout& loadout = join.loadout();
  return {loadout.weapons(), loadout.health_percent(), loadout.shield_percent(), loadout.damage_percent(),
          loadout.id()};
}

}  // namespace

std::string encode_start(const v1::RecordingHeader& header) {
  return format_line() + encode_record(RecordKind::header, header.SerializeAsString());
}

std::string encode_record(RecordKind kind, std::string_view payload) {
  Deflater deflater;
  return record_of(kind, deflater, payload);
}

std::string encode_mark(v1::RecordedMark mark) {
  mark.set_text(mark.text().substr(0, max_mark_text_bytes));
  if (mark.ByteSizeLong() > max_mark_bytes) mark.clear_calls();
  return encode_record(RecordKind::mark, mark.SerializeAsString());
}

std::string with_failed_check(std::string recording, int tick, const std::string& text) {
  if (!recording.starts_with(format_line())) return recording;
  const Result<std::string_view> header =
      unframe_record(std::string_view(recording).substr(first_record_offset));
  if (!header) return recording;
  v1::RecordedMark mark;
  mark.set_kind(v1::RecordedMark::FAILED_CHECK);
  mark.set_tick(tick);
  mark.set_text(text);
  // Not at the end, which a killed server may have left cut short.
  recording.insert(first_record_offset + record_framing_bytes + header->size(), encode_mark(std::move(mark)));
  return recording;
}

Result<PendingTick> TickEncoder::encode(const v1::RecordedTick& tick) {
  std::string payload = tick.SerializeAsString();
  if (payload.size() > max_tick_bytes) {
    return fail("TICK_TOO_LARGE", "a tick takes {} bytes; the limit is {}", payload.size(), max_tick_bytes);
  }
  const bool is_key = key_due();
  ticks_ = (is_key ? 0 : ticks_) + 1;
  bytes_ = (is_key ? 0 : bytes_) + payload.size();
  const std::size_t held_bytes = payload.capacity();
  auto compress = [deflater = deflater_, is_key, kept = std::move(payload)] {
    if (is_key) deflater->reset();
    return record_of(is_key ? RecordKind::key_tick : RecordKind::tick, *deflater, kept);
  };
  return PendingTick{std::move(compress), held_bytes};
}

void write_loadout(const session::Loadout& loadout, v1::RecordedCall& join) {
  if (loadout == session::Loadout{}) return;
  v1::RecordedLoadout& written = *join.mutable_loadout();
  written.set_weapons(loadout.weapons);
  written.set_health_percent(loadout.health_percent);
  written.set_shield_percent(loadout.shield_percent);
  written.set_damage_percent(loadout.damage_percent);
  written.set_id(loadout.id);
}

Status apply(const v1::RecordedCall& call, session::Session& session) {
  if (call.seat() >= max_seats) return fail("BAD_SEAT", "there is no seat {}", call.seat());
  const Seat seat{static_cast<std::uint8_t>(call.seat())};
  switch (call.kind()) {
    case v1::RecordedCall::INPUT:
      return session.submit(seat, TRY(read_input(call.input())));
    case v1::RecordedCall::JOIN:
      return session.join(seat, ParticipantId{call.participant()}, read_loadout(call));
    case v1::RecordedCall::DISCONNECT:
      session.disconnect(seat);
      return {};
    case v1::RecordedCall::LEAVE:
      session.leave(seat);
      return {};
    case v1::RecordedCall::RESET:
      session.reset();
      return {};
    case v1::RecordedCall::END:
      session.end();
      return {};
    case v1::RecordedCall::ORDER:
      return session.order(TRY(read_order(call.order(), session.rules().enemies)));
    case v1::RecordedCall::HOLD_START:
    case v1::RecordedCall::ALLOW_START:
      session.hold_start(call.kind() == v1::RecordedCall::HOLD_START);
      return {};
    default:
      return fail("BAD_REQUEST", "call {} is not known", static_cast<int>(call.kind()));
  }
}

}  // namespace packraid::wire
