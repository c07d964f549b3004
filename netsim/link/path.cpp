#include "netsim/link/path.hpp"

#include <algorithm>
#include <utility>

namespace packraid::netsim {
namespace {

/// The router in front of a bandwidth cap queues this much, and drops the rest.
constexpr Millis max_backlog{250};

}  // namespace

Path::Path(Profile profile, Random random, Meter& meter, Micros now) : random_(random), meter_(&meter) {
  switch_to(std::move(profile), now);
}

void Path::switch_to(Profile profile, Micros now) {
  profile_ = std::move(profile);
  since_ = now;
  address_ = address(now);
  new_address_at_ =
      profile_.new_address_after ? std::optional(now + *profile_.new_address_after) : std::nullopt;
  // A reset that is already due happens, however soon the next profile follows.
  if (reset_at_ && *reset_at_ <= now) return;
  reset_at_ = profile_.reset_after ? std::optional(now + *profile_.reset_after) : std::nullopt;
}

Micros Path::draw_delay() {
  return profile_.delay + from_seconds<Micros>(to_seconds(profile_.jitter) * random_.between(-1, 1));
}

bool Path::loses(Direction direction, std::size_t bytes) {
  // Gilbert's two states, with the odds of entering a burst set so that the mean loss is the profile's.
  bool& in_burst = one_way(direction).in_burst;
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
  Micros& free_at = one_way(direction).free_at;
  free_at = std::max(free_at, now) + from_seconds<Micros>(8.0 * bytes / profile_.bits_per_second);
  return free_at;
}

Micros Path::backlog(Direction direction, Micros now) const {
  return std::max(ways_[static_cast<std::size_t>(direction)].free_at - now, Micros{});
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

int Path::address(Micros now) const {
  return address_ + (new_address_at_ && *new_address_at_ <= now ? 1 : 0);
}

std::vector<Passage> Path::carry(Direction direction, Protocol protocol, std::size_t bytes, Micros now,
                                 FlowOrder& order) {
  const bool is_udp = protocol == Protocol::udp;
  if (is_dark(now) || (is_udp && profile_.blocks_udp) || backlog(direction, now) > max_backlog) {
    count_blocked();
    return {};
  }
  const Micros sent = transmit(direction, bytes, now);
  if (loses(direction, bytes)) return {};
  order.last_due = std::max(order.last_due, sent + draw_delay());
  // A profile without these draws nothing for them, so that it has the same luck from the same seed.
  const auto happens = [&](double chance) { return is_udp && chance > 0 && random_.chance(chance); };
  const Micros due = order.last_due + (happens(profile_.reorder) ? profile_.reorder_delay : Micros{});
  std::vector<Passage> passages{{direction, now, due, is_udp ? ++order.sent : 0}};
  if (happens(profile_.duplicate))
    passages.push_back({direction, now, std::max(due, sent + draw_delay()), order.sent, true});
  return passages;
}

void Path::count_delivered(const Passage& passage, Micros now, FlowOrder& order) {
  if (passage.is_copy) {
    ++meter_->duplicated;
    return;
  }
  meter_->reordered += passage.number < order.newest_delivered ? 1 : 0;
  order.newest_delivered = std::max(order.newest_delivered, passage.number);
  count_delivered(passage.direction, now - passage.sent);
}

void Path::count_delivered(Direction direction, Micros took) {
  meter_->delay.add(took);
  std::optional<Micros>& other =
      one_way(direction == Direction::up ? Direction::down : Direction::up).unanswered;
  if (other) meter_->round_trip.add(*other + took);
  other.reset();
  one_way(direction).unanswered = took;
}

}  // namespace packraid::netsim
