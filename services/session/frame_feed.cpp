#include "services/session/frame_feed.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "wire/frames/motion_messages.hpp"

namespace packraid::services {
namespace {

constexpr Ticks full_rate_lag{45};
constexpr Ticks slow_frame_gap{15};
constexpr Ticks max_lag = std::chrono::seconds(10);
constexpr Ticks min_offer_gap = std::chrono::seconds(1);
/// Proxies end a stream that has been idle, most of them after a minute.
constexpr Ticks max_stream_silence = std::chrono::seconds(15);

}  // namespace

void send_farewell(Stream& stream, const std::string& reason, const std::string& words) {
  v1::ServerMessage message;
  message.mutable_farewell()->set_reason(reason);
  message.mutable_farewell()->set_message(words);
  stream.reply(message.SerializeAsString());
}

void FrameFeed::open_lane(DatagramPort& port, v1::DatagramOffer& offer) {
  lane_ = std::make_unique<LaneFeed>(port.open_lane(offer));
  baseline_.has_lane = true;
  since_offer_ = {};
}

void FrameFeed::offer_lane_again(DatagramPort& port) {
  if (!baseline_.has_lane || since_offer_ < min_offer_gap) return;
  v1::ServerMessage message;
  open_lane(port, *message.mutable_datagram_offer());
  stream_->send(message.SerializeAsString());
}

void FrameFeed::keep_lane_alive() {
  since_offer_ = std::min(since_offer_ + Ticks{1}, min_offer_gap);
  if (lane_ && !lane_->keep_alive()) lane_.reset();
}

bool FrameFeed::receive_datagram(Ticks now, v1::DatagramInputs& message) {
  if (!lane_ || !lane_->receive(now, message)) return false;
  acknowledged_ = std::max(acknowledged_, lane_->acknowledged());
  // Or a client that never read its stream could have the server queue frames for it without end.
  if (baseline_.snapshot && settled_ >= baseline_.snapshot->tick) settled_ = acknowledged_;
  return true;
}

bool FrameFeed::acknowledge(std::uint32_t tick) {
  if (!baseline_.snapshot || std::cmp_greater(tick, baseline_.snapshot->tick.count()) ||
      Ticks(tick) <= settled_)
    return false;
  settled_ = Ticks(tick);
  acknowledged_ = std::max(acknowledged_, settled_);
  return true;
}

bool FrameFeed::receive_input(std::uint32_t sequence) {
  if (baseline_.has_lane && sequence <= last_received_input_) return false;
  last_received_input_ = sequence;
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
  if (now - settled_ <= max_lag && (!baseline_.snapshot || cues.reaches_back_to(baseline_.cues_through)))
    return {};
  return fail("TOO_SLOW", "no frame has been acknowledged for {:.1f} s", to_seconds(now - settled_));
}

bool FrameFeed::frame_due(Ticks now) const {
  if (!baseline_.snapshot) return true;
  if (now - acknowledged_ > full_rate_lag) return now - baseline_.latest->tick >= slow_frame_gap;
  return now.count() % 3 != 0;  // 20 of the 30 ticks in a second.
}

void FrameFeed::send_frame(FrameWriter& writer, Seat seat, std::uint32_t last_input) {
  last_input = std::max(last_input, last_dropped_input_);
  const bool lane_suffices = send_on_lane(writer, seat, last_input) && answers_.empty() &&
                             !writer.has_news_for(baseline_) &&
                             baseline_.latest->tick - baseline_.snapshot->tick < max_stream_silence;
  if (!lane_suffices) send_on_stream(writer, seat, last_input);
}

bool FrameFeed::send_on_lane(FrameWriter& writer, Seat seat, std::uint32_t last_input) {
  if (!lane_ || !has_had_a_frame()) return false;
  std::shared_ptr<const wire::Snapshot> world = writer.world_for_datagrams();
  if (!world) return false;
  const wire::DatagramHeader header{.tick = world->tick,
                                    .epoch = world->epoch,
                                    .stage = world->stage,
                                    .playing = world->phase == session::Phase::playing,
                                    .last_input = last_input,
                                    .last_received_input = std::max(last_input, last_received_input_),
                                    .own_motion = writer.motion_of(seat),
                                    .own_movement = writer.movement_of(seat)};
  if (!lane_->send_frame(header, world->entities, writer.fields_for(seat, *world), seat, writer.cues(),
                         writer.whole_changes()))
    return false;
  baseline_.cues_through =
      std::max(baseline_.cues_through, lane_->cues_acknowledged(writer.cues(), world->tick));
  baseline_.latest = std::move(world);
  return true;
}

void FrameFeed::send_on_stream(FrameWriter& writer, Seat seat, std::uint32_t last_input) {
  v1::ServerMessage& message = writer.frame_after(baseline_);
  v1::Frame& frame = *message.mutable_frame();
  frame.set_last_input(last_input);
  write_own_part(writer, seat, frame);
  frame.clear_answers();
  for (v1::Answer& answer : answers_) *frame.add_answers() = std::move(answer);
  answers_.clear();
  stream_->send(message.SerializeAsString());
}

/// The frame may still hold that of another player.
void FrameFeed::write_own_part(FrameWriter& writer, Seat seat, v1::Frame& frame) {
  if (const auto& motion = writer.motion_of(seat); motion && motion != motion_on_stream_) {
    motion_on_stream_ = motion;
    wire::write_motion(*motion, *frame.mutable_own_motion());
  } else {
    frame.clear_own_motion();
  }
  if (const auto& movement = writer.movement_of(seat); movement != movement_on_stream_) {
    movement_on_stream_ = movement;
    wire::write_own_movement(movement, *frame.mutable_own_movement());
  } else {
    frame.clear_own_movement();
  }
  const wire::FieldSpan fields = writer.fields_for(seat, *baseline_.snapshot);
  wire::write_field_delta(fields_on_stream_, fields, frame);
  fields_on_stream_.assign(fields.begin(), fields.end());
}

}  // namespace packraid::services
