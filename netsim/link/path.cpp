#include "netsim/link/path.hpp"

#include <algorithm>
#include <utility>

namespace packraid::netsim {

Path::Path(Profile profile, Random random, Meter& meter, Micros now) : random_(random), meter_(&meter) {
  switch_to(std::move(profile), now);
}

void Path::switch_to(Profile profile, Micros now) {
  profile_ = std::move(profile);
  since_ = now;
  // A reset that is already due happens, however soon the next profile follows.
  if (reset_at_ && *reset_at_ <= now) return;
  reset_at_ = profile_.reset_after ? std::optional(now + *profile_.reset_after) : std::nullopt;
}

Micros Path::draw_delay() {
  return profile_.delay + from_seconds<Micros>(to_seconds(profile_.jitter) * random_.between(-1, 1));
}

bool Path::loses(Direction direction, std::size_t bytes) {
  // Gilbert's two states, with the odds of entering a burst set so that the mean loss is the profile's.
  bool& in_burst = lane(direction).in_burst;
  double chance = profile_.loss;
  if (profile_.burst_packets > 1) {
    const double leave = 1 / profile_.burst_packets;
    chance = in_burst ? 1 - leave : leave * profile_.loss / (1 - profile_.loss);
  }
  in_burst = random_.chance(chance);
  ++meter_->packets;
  meter_->bytes += bytes;
  meter_->lost += in_burst ? 1 : 0;
  return in_burst;
}

Micros Path::transmit(Direction direction, std::size_t bytes, Micros now) {
  if (profile_.bits_per_second <= 0) return now;
  Micros& free_at = lane(direction).free_at;
  free_at = std::max(free_at, now) + from_seconds<Micros>(8.0 * bytes / profile_.bits_per_second);
  return free_at;
}

Micros Path::backlog(Direction direction, Micros now) const {
  return std::max(lanes_[static_cast<std::size_t>(direction)].free_at - now, Micros{});
}

bool Path::is_dark(Micros now) const {
  if (!profile_.black_hole_after) return false;
  const Micros into = now - since_ - *profile_.black_hole_after;
  return into >= Micros{} && (!profile_.black_hole_for || into < *profile_.black_hole_for);
}

bool Path::take_reset(Micros now) {
  if (!reset_at_ || now < *reset_at_) return false;
  reset_at_.reset();
  return true;
}

void Path::count_delivered(Direction direction, Micros took) {
  meter_->delay.add(took);
  std::optional<Micros>& other =
      lane(direction == Direction::up ? Direction::down : Direction::up).unanswered;
  if (other) meter_->round_trip.add(*other + took);
  other.reset();
  lane(direction).unanswered = took;
}

}  // namespace packraid::netsim
