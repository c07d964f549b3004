#include "services/session/lane_budget.hpp"

#include <algorithm>
#include <utility>

namespace packraid::services {
namespace {

/// More than jitter, and than a client waits before it acknowledges.
constexpr Ticks max_queueing{3};
constexpr int slow_frames_of_a_queue = 3;
constexpr Ticks round_trip_period = std::chrono::seconds(10);
constexpr std::uint32_t frames_in_a_loss_sample = 20;
constexpr double heavy_loss = 0.25;
constexpr std::size_t growth_bytes = 8;

}  // namespace

void LaneBudget::learn(const Acknowledgement& frame, Ticks now) {
  const bool has_queue = shows_a_queue(now - frame.sent_at, now);
  if (!shows_heavy_loss(frame) && !has_queue) {
    bytes_ = std::min(bytes_ + growth_bytes, wire::max_datagram_payload);
  } else if (frame.sent_at >= cut_at_) {  // Earlier frames cannot show what the last cut has done.
    bytes_ = std::max(std::min(bytes_, frame.bytes) * 3 / 4, min_bytes);
    cut_at_ = now;
  }
}

bool LaneBudget::shows_a_queue(Ticks round_trip, Ticks now) {
  if (now - period_began_ >= round_trip_period) {
    period_began_ = now;
    shortest_before_ = std::exchange(shortest_, Ticks::max());
  }
  // A server that was late reads many at once, and in its ticks all but the first came sooner than they did.
  if (std::exchange(learnt_at_, now) != now) shortest_ = std::min(shortest_, round_trip);
  const bool is_slow = round_trip - std::min(shortest_, shortest_before_) > max_queueing;
  slow_in_a_row_ = is_slow ? std::min(slow_in_a_row_ + 1, slow_frames_of_a_queue) : 0;
  return slow_in_a_row_ == slow_frames_of_a_queue;
}

bool LaneBudget::shows_heavy_loss(const Acknowledgement& frame) {
  const std::uint32_t sent = frame.frames_sent - loss_counted_to_.frames_sent;
  if (sent < frames_in_a_loss_sample) return false;
  const std::uint32_t received = frame.frames_received - loss_counted_to_.frames_received;
  loss_counted_to_ = frame;
  return received < sent * (1 - heavy_loss);
}

}  // namespace packraid::services
