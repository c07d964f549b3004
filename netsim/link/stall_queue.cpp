#include "netsim/link/stall_queue.hpp"

#include <algorithm>

namespace packraid::netsim {

using namespace std::chrono_literals;

void StallQueue::push(std::size_t bytes, Micros now) {
  if (path_->is_dark(now)) {
    path_->count_blocked();
    chunks_.push_back({now, now + retransmission_timeout(), true});
    unnoticed_ = 0;
    return;
  }
  const Micros sent = path_->transmit(direction_, bytes, now);
  bool lost = false;
  std::size_t left = bytes;
  do {
    const std::size_t segment = std::min(left, segment_bytes);
    lost = path_->loses(direction_, segment) || lost;
    left -= segment;
  } while (left > 0);

  const Micros slowed = slowed_by_recent_loss(now);  // Both draw, and compilers order operands differently.
  const Micros due = sent + slowed + path_->draw_delay();
  if (lost) {
    chunks_.push_back({now, due + retransmission_timeout()});
    last_loss_ = now;
    ++unnoticed_;
    return;
  }
  // This chunk shows the receiver the gap. Word of it goes back, and what was lost comes again.
  if (unnoticed_ > 0) {
    const Micros resent = due + path_->draw_delay() + path_->draw_delay();
    for (std::size_t i = chunks_.size() - std::min(unnoticed_, chunks_.size()); i < chunks_.size(); ++i) {
      chunks_[i].due = std::min(chunks_[i].due, resent);
    }
    unnoticed_ = 0;
  }
  chunks_.push_back({now, due});
}

std::optional<Micros> StallQueue::next_due() const {
  if (chunks_.empty()) return std::nullopt;
  return chunks_.front().due;
}

bool StallQueue::pop(Micros now) {
  if (chunks_.empty() || chunks_.front().due > now) return false;
  if (chunks_.front().swallowed) {
    retry_swallowed(now);
    return false;
  }
  path_->count_delivered(direction_, now - chunks_.front().pushed);
  chunks_.pop_front();
  return true;
}

/// Linux's: the round trip, its variation and a floor of 200 ms. 370 ms at the standard profile.
Micros StallQueue::retransmission_timeout() const {
  return 200ms + 2 * path_->profile().delay + path_->profile().jitter * 4 / 3;
}

/// A loss shrinks the sender's window, which holds back what it sends over the next round trips: at the
/// standard profile by up to 40 ms, from 150 to 400 ms after.
Micros StallQueue::slowed_by_recent_loss(Micros now) {
  const Micros round_trip = 2 * path_->profile().delay;
  if (!last_loss_ || now - *last_loss_ < round_trip || now - *last_loss_ > round_trip * 8 / 3) return {};
  return from_seconds<Micros>(to_seconds(round_trip * 4 / 15) * path_->draw_unit());
}

void StallQueue::retry_swallowed(Micros now) {
  if (path_->is_dark(now)) {
    backoff_ = std::min<Micros>(2 * std::max(backoff_, retransmission_timeout()), 120s);
    chunks_.front().due = now + backoff_;
    return;
  }
  backoff_ = {};
  const Micros due = now + path_->draw_delay();
  for (Chunk& chunk : chunks_) {
    if (chunk.swallowed) chunk = {chunk.pushed, due};
  }
}

}  // namespace packraid::netsim
