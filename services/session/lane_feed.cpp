#include "services/session/lane_feed.hpp"

#include <algorithm>

#include "wire/frames/play_messages.hpp"

namespace packraid::services {
namespace {

/// Eight frames in a row without an acknowledgement, which loss alone seldom explains.
constexpr Ticks max_acknowledgement_gap{12};
constexpr Ticks keepalive_interval{15};
constexpr Ticks max_lane_silence = std::chrono::seconds(3);
/// So a lane whose round trip is over 1.6 s is never relied on.
constexpr std::size_t max_unacknowledged_frames = 32;
/// More than a datagram holds, of new ones and of repeats.
constexpr std::uint32_t max_cues_considered = 256;

}  // namespace

bool LaneFeed::receive(Ticks now, v1::DatagramInputs& message) {
  while (const std::optional<std::string_view> datagram = lane_->receive()) {
    if (!wire::read_datagram_inputs(*datagram, message)) continue;
    silent_for_ = {};
    acknowledge(message, now);
    return true;
  }
  return false;
}

void LaneFeed::acknowledge(const v1::DatagramInputs& message, Ticks now) {
  if (message.epoch() != epoch_) return;
  acknowledged_cue_ = std::max(acknowledged_cue_.value_or(0), message.last_cue());
  const auto frame = std::ranges::find_if(
      sent_, [&](const SentFrame& sent) { return std::cmp_equal(sent.tick.count(), message.ack_tick()); });
  if (frame == sent_.end() || frame->tick <= acknowledged()) return;

  baseline_ = true;
  acknowledged_at_ = now;
  budget_.learn({frame->sent_at, frame->bytes, frame->number, message.frames_received()}, age_);
  // That frame had no room to repeat a cue that was lost before it, so all since then go again.
  if (*acknowledged_cue_ < frame->last_cue && frame->number > cues_rewound_after_) {
    sent_cue_ = *acknowledged_cue_;
    cues_rewound_after_ = frames_sent_;
  }
  sent_.erase(sent_.begin(), frame);
}

bool LaneFeed::keep_alive() {
  ++age_;
  if (!lane_->connected()) return true;
  if (++idle_for_ >= keepalive_interval)
    send(std::string(1, static_cast<char>(wire::DatagramKind::keepalive)));
  return ++silent_for_ <= max_lane_silence;
}

bool LaneFeed::send_frame(wire::DatagramHeader header, std::span<const wire::EntityRow> entities,
                          wire::FieldSpan fields, Seat viewer, const CueLog& cues,
                          wire::WholeChanges& shared) {
  thread_local std::vector<session::Cue> owed;  // Both are kept for their memory.
  thread_local wire::WrittenDatagram written;
  if (!lane_->connected()) return false;
  if (header.epoch != epoch_) begin_epoch(header.epoch);
  forget_old_frames(header.tick);
  header.proven = baseline_ && header.tick - *acknowledged_at_ <= max_acknowledgement_gap;
  header.last_cue = cues.last_number();

  // While the stream carries the frames, it carries the cues.
  const std::uint32_t acknowledged_cue = std::min(acknowledged_cue_.value_or(0), header.last_cue);
  sent_cue_ = header.proven ? std::max(sent_cue_, acknowledged_cue) : 0;
  const std::uint32_t repeats =
      header.proven ? std::min(sent_cue_ - acknowledged_cue, max_cues_considered) : 0;
  const CueLog::Range kept = cues.after(header.proven ? sent_cue_ - repeats : header.last_cue);
  owed.assign(kept.begin(),
              kept.begin() + std::min<std::ptrdiff_t>(kept.size(), repeats + max_cues_considered));

  if (header.own_movement != own_movement_) {
    own_movement_ = header.own_movement;
    own_movement_since_ = header.tick;
  }
  const wire::DatagramContents contents{header,
                                        entities,
                                        entity_of(viewer),
                                        owed,
                                        std::min<std::size_t>(repeats, owed.size()),
                                        fields,
                                        acknowledged() >= own_movement_since_};
  const std::size_t budget = header.proven ? budget_.bytes() : LaneBudget::min_bytes;
  const wire::SharedBaseline& before = baseline_ ? sent_.front().baseline : wire::no_baseline();
  if (!writer_.write(contents, before, budget, shared, written)) return false;
  if (written.cues_end > 0) sent_cue_ = owed[written.cues_end - 1].number;
  send(written.bytes);
  sent_.push_back(
      {header.tick, std::move(written.baseline), written.bytes.size(), ++frames_sent_, age_, sent_cue_});
  return header.proven;
}

Ticks LaneFeed::cues_acknowledged(const CueLog& cues, Ticks now) const {
  if (!acknowledged_cue_) return {};
  const CueLog::Range owed = cues.after(*acknowledged_cue_);
  return owed.empty() ? now : owed.front().tick - Ticks{1};
}

void LaneFeed::begin_epoch(std::uint32_t epoch) {
  epoch_ = epoch;
  sent_.clear();
  baseline_ = false;
  acknowledged_cue_.reset();
  sent_cue_ = 0;
}

void LaneFeed::forget_old_frames(Ticks now) {
  const auto is_usable = [&](const SentFrame& sent) { return now - sent.tick <= wire::max_baseline_age; };
  const auto first_usable = std::ranges::find_if(sent_, is_usable);
  baseline_ &= first_usable == sent_.begin();
  sent_.erase(sent_.begin(), first_usable);
  if (sent_.size() > max_unacknowledged_frames) sent_.erase(sent_.begin() + (baseline_ ? 1 : 0));
}

void LaneFeed::send(std::string_view datagram) {
  lane_->send(datagram);
  idle_for_ = {};
}

}  // namespace packraid::services
