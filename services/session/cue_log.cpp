#include "services/session/cue_log.hpp"

#include <algorithm>

#include "wire/frames/play_messages.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_kept_cues = 8192;

}  // namespace

void CueLog::add(const session::Session& session, std::span<const session::Cue> cues) {
  if (std::exchange(epoch_, session.epoch()) != session.epoch()) epoch_began_ = session.now();
  cues_.insert(cues_.end(), cues.begin(), cues.end());
  for (; cues_.size() > max_kept_cues; cues_.pop_front()) last_dropped_ = cues_.front().tick;
}

CueLog::Iterator CueLog::first_after(Ticks tick) const {
  // From the end, where the few that are wanted are still in the cache.
  auto cue = cues_.end();
  while (cue != cues_.begin() && std::prev(cue)->tick > tick) --cue;
  return cue;
}

void CueLog::write_since(Ticks since, v1::Frame& frame) const {
  const Ticks tick(frame.tick());
  for (auto cue = first_after(since); cue != cues_.end() && cue->tick <= tick; ++cue)
    wire::write_cue(*cue, tick, *frame.add_cues());
}

std::uint32_t CueLog::last_number(Ticks tick) const {
  const auto next = first_after(tick);
  return next == cues_.begin() || std::prev(next)->tick < epoch_began_ ? 0 : std::prev(next)->number;
}

CueLog::Range CueLog::after(std::uint32_t number) const {
  const std::uint32_t last = last_number();
  const auto count = std::min<std::ptrdiff_t>(last - std::min(number, last), std::ssize(cues_));
  return {cues_.end() - count, cues_.end()};
}

}  // namespace packraid::services
