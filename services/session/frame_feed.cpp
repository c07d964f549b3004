#include "services/session/frame_feed.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"

namespace packraid::services {
namespace {

constexpr Ticks full_rate_lag{45};
constexpr Ticks slow_frame_gap{15};
constexpr Ticks max_lag = std::chrono::seconds(10);

}  // namespace

void send_farewell(Stream& stream, const std::string& reason, const std::string& words) {
  v1::ServerMessage message;
  message.mutable_farewell()->set_reason(reason);
  message.mutable_farewell()->set_message(words);
  stream.reply(message.SerializeAsString());
}

bool FrameFeed::acknowledge(std::uint32_t tick) {
  if (!baseline_.snapshot || std::cmp_greater(tick, baseline_.snapshot->tick.count()) ||
      Ticks(tick) <= acknowledged_)
    return false;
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
  if (now - acknowledged_ <= max_lag && (!baseline_.snapshot || cues.reaches_back_to(baseline_.cues_through)))
    return {};
  return fail("TOO_SLOW", "no frame has been acknowledged for {:.1f} s", to_seconds(now - acknowledged_));
}

bool FrameFeed::frame_due(Ticks now) const {
  if (!baseline_.snapshot) return true;
  if (now - acknowledged_ > full_rate_lag) return now - baseline_.snapshot->tick >= slow_frame_gap;
  return now.count() % 3 != 0;  // 20 of the 30 ticks in a second.
}

void FrameFeed::send_frame(FrameWriter& writer, std::uint32_t last_input) {
  v1::ServerMessage& message = writer.frame_after(baseline_);
  v1::Frame& frame = *message.mutable_frame();
  frame.set_last_input(std::max(last_input, last_dropped_input_));
  frame.clear_answers();
  for (v1::Answer& answer : answers_) *frame.add_answers() = std::move(answer);
  answers_.clear();
  stream_->send(message.SerializeAsString());
}

}  // namespace packraid::services
