#include "services/session/room.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "services/common/metrics.hpp"
#include "services/session/playback.hpp"
#include "sim/core/fail.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

constexpr int ticks_between_paused_frames = 6;

Error session_fault() { return fail("SESSION_FAULT", "a fault in the server has ended this session"); }

}  // namespace

Error report_session_fault(const std::string& session_id, Ticks tick, std::string_view what) {
  spdlog::error("session {} is ended by a fault at tick {}: {}", session_id, tick.count(), what);
  metrics().session_faults.Increment();
  return session_fault();
}

Room::Room(session::Session session, const v1::RecordingHeader& header, RecordingSink sink, RoomRules rules)
    : id_(header.session_id()),
      content_hash_(header.content_hash()),
      rules_(std::move(rules)),
      session_(std::move(session), header, std::move(sink)),
      outcome_(rules_.purpose == Purpose::encounter) {}

template <class Work>
void Room::contain_faults(Work work) {
  if (closed_) return;
  try {
    work();
  } catch (const std::exception& thrown) {
    close_for_fault(thrown.what());
  }
}

void Room::close_for_fault(const std::string& what) {
  close_at_once(report_session_fault(id_, session_->now(), what), what);
}

void Room::close_for_script(const ScriptFault& fault) {
  scripts_.report(fault);
  runs_.note_run();
  const std::string what = rules_.shows_tracebacks ? fault.printable_lines() : printable(fault.summary);
  const std::string message =
      fmt::format("a script has ended this session at tick {}: {}", session_->now().count(), what);
  close_at_once({Code::aborted, fault.reason, message}, fault.mark_text());
}

void Room::close_at_once(const Error& cause, const std::string& mark) {
  Error why = cause;
  if (outcome_.withheld()) {
    why.reason = "OUTCOME_UNKNOWN";
    why.message += "; the raid will show whether the fight counted";
  }
  closed_ = faulted_ = true;
  runs_.lose_run();
  session_.end_by_fault(mark);
  for (const SeatedPlayer& player : seating_.abandon()) {
    if (player.feed) send_farewell(player.feed->stream(), why.reason, why.message);
  }
  pending_joins_.refuse_all(cause);
}

Status Room::join(const v1::Join& join, const std::string& player, const std::shared_ptr<Stream>& stream) {
  Status joined = session_fault();
  contain_faults([&] { joined = take_join(join, player, stream); });
  return joined;
}

void Room::receive(const Stream& stream, const v1::ClientMessage& message) {
  contain_faults([&] { take_message(stream, message); });
}

Result<bool> Room::kick(const std::string& player_id, std::string message) {
  Result<bool> had_seat = session_fault();
  contain_faults([&] { had_seat = kick_player({player_id}, std::move(message)); });
  return had_seat;
}

Result<bool> Room::kick(Seat seat, std::string message) {
  Result<bool> had_seat = session_fault();
  contain_faults([&] { had_seat = kick_seat(seat.value, std::move(message)); });
  return had_seat;
}

Status Room::order_enemy(const v1::EnemyOrder& order) {
  Status given = session_fault();
  contain_faults([&] { given = session_.order(order); });
  return given;
}

void Room::close(std::string reason, std::string message) {
  contain_faults([&] { end_run(std::move(reason), std::move(message)); });
}

void Room::cancel(std::string reason, std::string message) {
  outcome_.cancel();
  farewell_.reset();
  close(std::move(reason), std::move(message));
}

void Room::end_run(std::string reason, std::string message) {
  if (farewell_) return;
  farewell_.emplace().set_reason(std::move(reason));
  farewell_->set_message(std::move(message));
  std::ignore = session_.call(v1::RecordedCall::END);  // It cannot fail.
}

void Room::stream_closed(const Stream& stream) {
  contain_faults([&] {
    pending_joins_.forget(stream);
    if (SeatedPlayer* player = seating_.on(stream)) seating_.disconnect(*player);
  });
}

void Room::tick() {
  contain_faults([this] {
    take_datagrams();
    chat_.tick();
    admit_answered_joins();
    follow_ledger();
    if (is_paused() || (held_ && !outcome_.cancelled())) return repeat_frames();
    play_tick();
  });
}

/// Players and the ledger never differ: a reward is shown only once it is paid, and a run that can no longer
/// be paid is not played on. An encounter goes on without its run, since its own lease decides what counts.
void Room::follow_ledger() {
  if (outcome_.cancelled()) return;
  const RunVerdict verdict = runs_.verdict();
  if (verdict == RunVerdict::lost && (held_ || rules_.purpose == Purpose::run)) {
    cancel("LEASE_LOST",
           "the raid server heard nothing of this run for too long, and has recorded it as lost");
  } else if (held_ && verdict == RunVerdict::unknown) {
    cancel("OUTCOME_UNKNOWN",
           "the raid server has not confirmed this stage; your history will show whether it counted");
  } else if (held_ && verdict == RunVerdict::recorded) {
    show_tick(std::exchange(held_, std::nullopt)->cues);
  }
}

void Room::play_tick() {
  const Ticks now = session_->now();
  for (SeatedPlayer& player : seating_.players()) {
    if (!player.feed) continue;
    if (const Status pace = player.feed->check_keeping_up(now, frames_.cues()); !pace)
      drop(player, pace.error());
  }
  seating_.release_lapsed_seats();
  seating_.hold_start_until_ready();
  if (seats_taken() > 0) last_occupied_ = now;
  const bool settled = !outcome_.undecided() && !outcome_.pending();
  closed_ = (farewell_ && settled) || now - last_occupied_ >= rules_.empty_expiry;

  const std::size_t stage = session_->stage();
  session_.tick(closed_);
  scripts_.follow_tick();
  if (const auto& fault = session_->rules_fault()) return close_for_script(ScriptFault::of(*fault));
  if (const Status sound = session_->check_invariants(); !sound)
    return close_for_fault(sound.error().message);
  const std::span<const session::Cue> cues = outcome_.follow(*session_);
  if (runs_.follow_tick() && !closed_) held_ = {stage, {cues.begin(), cues.end()}};
  if (closed_) runs_.abandon_run();
  show_tick(held_ ? std::span<const session::Cue>() : cues);
  for (SeatedPlayer& player : seating_.players()) {
    if (!player.feed) continue;
    if (closed_ || player.feed->frame_due(session_->now())) send_frame(player);
    if (closed_ && farewell_) send_farewell(player.feed->stream(), farewell_->reason(), farewell_->message());
  }
  if (closed_) pending_joins_.refuse_all(fail("BAD_TICKET", "the session ended before this join had a seat"));
}

/// A client takes silence for a lost connection, so a paused game sends its last tick again.
void Room::repeat_frames() {
  if (paused_ticks_++ % ticks_between_paused_frames != 0) return;
  show_tick({});
  for (SeatedPlayer& player : seating_.players()) {
    if (player.feed) send_frame(player);
  }
}

void Room::show_tick(std::span<const session::Cue> cues) {
  if (seating_.take_party_change()) frames_.take_party(party());
  frames_.take_tick(*session_, shown_run(), cues);
}

void Room::send_frame(SeatedPlayer& player) {
  // A newcomer is in no world but that of the held tick.
  if (held_ && !player.feed->has_had_a_frame() && !frames_.has_shown(entity_of(player.seat))) return;
  player.feed->send_frame(frames_, player.seat, session_->player(player.seat)->last_input);
}

ShownRun Room::shown_run() const {
  if (held_ && outcome_.cancelled()) return {session::Phase::ended, owner(), Notice::none, held_->stage};
  if (held_) return {session::Phase::playing, owner(), Notice::outcome_pending, held_->stage};
  const Notice unless_paused = outcome_pending() ? Notice::outcome_pending : Notice::none;
  return {outcome_.shown_phase(), owner(), is_paused() ? Notice::ledger_unreachable : unless_paused};
}

v1::RunState Room::run_state() const {
  ShownRun shown = shown_run();
  if (outcome_.shown_as_it_is() && !held_) shown.phase = session_->phase();  // A command may have changed it.
  return run_state_of(*session_, shown, roster_);
}

bool Room::in_play() const {
  const auto is_connected = [](const SeatedPlayer& player) { return player.feed.has_value(); };
  return !session_->results() && std::ranges::any_of(seating_.players(), is_connected);
}

bool Room::is_needed() const {
  if (!shown_run().is_over()) return !visited_ || seats_taken() > 0;
  return std::ranges::any_of(seating_.players(), [](const SeatedPlayer& player) {
    return player.feed && !player.feed->has_shown_the_end();
  });
}

Result<v1::SessionStatus> Room::status() {
  Result<v1::SessionStatus> result = session_fault();
  contain_faults([&] {
    v1::SessionStatus status = wire::status_of(*session_, owner());
    status.set_session_id(id_);
    *status.mutable_run() = run_state();
    *status.mutable_party() = party();
    result = std::move(status);
  });
  return result;
}

}  // namespace packraid::services
