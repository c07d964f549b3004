#include "client/core/internal/cue_order.hpp"

#include <algorithm>

#include "wire/frames/play_messages.hpp"

namespace packraid::client {

void CueOrder::take(const v1::Frame& frame, bool begins_epoch) {
  const Ticks tick(frame.tick());
  for (const v1::Cue& cue : frame.cues()) take_if_new(cue, tick);
  last_number_ = std::max(begins_epoch ? 0 : last_number_, frame.last_cue());
  complete_through_ = std::max(complete_through_, tick);
}

void CueOrder::take(const wire::DatagramFrame& frame) {
  const Ticks tick = frame.header.tick;
  for (const v1::Cue& cue : frame.cues) {
    if (cue.number() != last_number_ + 1) continue;
    ++last_number_;
    take_if_new(cue, tick);
    complete_through_ = std::max(complete_through_, Ticks(tick.count() - cue.ticks_ago() - 1));
  }
  if (last_number_ >= frame.header.last_cue) complete_through_ = std::max(complete_through_, tick);
}

void CueOrder::take_if_new(const v1::Cue& cue, Ticks frame_tick) {
  const std::pair<std::uint32_t, std::uint32_t> place(frame_tick.count() - cue.ticks_ago(), cue.number());
  if (place <= newest_) return;
  newest_ = place;
  if (const std::optional<session::Cue> known = wire::read_cue(cue, frame_tick)) taken_.push_back(*known);
}

}  // namespace packraid::client
