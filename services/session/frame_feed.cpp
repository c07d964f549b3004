#include "services/session/frame_feed.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "wire/frame_delta.hpp"
#include "wire/session_messages.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t most_kept_cues = 8192;
constexpr Ticks full_rate_lag{45};
constexpr Ticks slow_frame_gap{15};
constexpr Ticks most_lag = std::chrono::seconds(10);

bool same_run_state(const wire::Snapshot& a, const wire::Snapshot& b) {
  return a.epoch == b.epoch && a.phase == b.phase && a.stage == b.stage;
}

}  // namespace

void CueLog::add(std::span<const session::Cue> cues) {
  cues_.insert(cues_.end(), cues.begin(), cues.end());
  for (; cues_.size() > most_kept_cues; cues_.pop_front()) last_dropped_ = cues_.front().tick;
}

void CueLog::write_since(Ticks since, Ticks frame_tick, v1::Frame& frame) const {
  for (auto cue = std::ranges::upper_bound(cues_, since, {}, &session::Cue::tick); cue != cues_.end();
       ++cue) {
    wire::write_cue(*cue, frame_tick, *frame.add_cues());
  }
}

bool FrameFeed::acknowledge(std::uint32_t tick) {
  if (!sent_ || std::cmp_greater(tick, sent_->tick.count()) || Ticks(tick) <= acknowledged_) return false;
  acknowledged_ = Ticks(tick);
  return true;
}

void FrameFeed::answer(std::uint32_t command, const Status& outcome) {
  if (command == 0 && std::ranges::count(answers_, 0U, &v1::Answer::command) > 0) return;
  v1::Answer& answer = answers_.emplace_back();
  answer.set_command(command);
  if (outcome) return;
  answer.set_reason(outcome.error().reason);
  answer.set_message(outcome.error().message);
}

Status FrameFeed::check_keeping_up(Ticks now, const CueLog& cues) const {
  if (now - acknowledged_ <= most_lag && (!sent_ || cues.reaches_back_to(cues_since_))) return {};
  return fail(Code::deadline_exceeded, "TOO_SLOW", "no frame has been acknowledged for {:.1f} s",
              to_seconds(now - acknowledged_));
}

bool FrameFeed::frame_due(Ticks now) const {
  if (!sent_) return true;
  if (now - acknowledged_ > full_rate_lag) return now - sent_->tick >= slow_frame_gap;
  return now.count() % 3 != 0;  // 20 of the 30 ticks in a second.
}

void FrameFeed::send_frame(FrameSource& source) {
  static const wire::Snapshot nothing;
  if (!source.snapshot)
    source.snapshot = std::make_shared<const wire::Snapshot>(wire::snapshot_of(source.session));
  const wire::Snapshot& before = sent_ ? *sent_ : nothing;
  const wire::Snapshot& now = *source.snapshot;

  v1::Frame& frame = *message_.mutable_frame();
  frame.Clear();
  frame.set_tick(now.tick.count());
  frame.set_last_input(source.session.player(seat_)->last_input);
  if (!same_run_state(before, now) || source.owner != sent_owner_) {
    *frame.mutable_run() = wire::run_state_of(source.session, source.owner);
  }
  wire::write_delta(before.entities, now.entities, frame);
  source.cues.write_since(cues_since_, now.tick, frame);
  for (v1::Answer& answer : answers_) *frame.add_answers() = std::move(answer);
  stream_->send(message_.SerializeAsString());

  answers_.clear();
  cues_since_ = now.tick;
  sent_owner_ = source.owner;
  sent_ = source.snapshot;
}

}  // namespace packraid::services
