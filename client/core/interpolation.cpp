#include "client/core/interpolation.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>
#include <vector>

namespace packraid::client {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t remembered_transits = 600;  // Half a minute.
constexpr std::size_t transits_that_show_jitter = 40;
constexpr Micros usual_jitter = 45ms;
constexpr std::size_t max_buffered_frames = 64;
constexpr Micros widest_frame_gap = 67ms;
constexpr Micros min_delay = 85ms;
// With a 150 ms round trip and a stall on the way up, shots are still within the server's 600 ms of rewind.
constexpr Micros max_delay = 300ms;
// The clock is steered by running it up to this much faster or slower, unless it is hopelessly behind.
constexpr double max_steering = 0.2;
constexpr Micros steering_time = 500ms;
constexpr Micros hopeless_lag = 500ms;
constexpr float teleport_m = 8;

Micros time_of(const wire::View& view) { return std::chrono::ceil<Micros>(view.tick); }

template <class Direction>
Direction turn(Direction from, Direction to, float part) {
  const Direction between = glm::mix(from, to, part);
  return glm::length(between) > 0.01F ? glm::normalize(between) : to;
}

void blend_heading(session::Player& from, const session::Player& to, float part) {
  from.aim = turn(from.aim, to.aim, part);
}
void blend_heading(pack::Enemy& from, const pack::Enemy& to, float part) {
  from.facing = turn(from.facing, to.facing, part);
}
void blend_heading(session::GameEntity& from, const session::GameEntity& to, float part) {
  from.facing = turn(from.facing, to.facing, part);
}
void blend_heading(pack::Projectile& /*from*/, const pack::Projectile& /*to*/, float /*part*/) {}

/// Moves each entity part of the way to its namesake. Both lists are in order of `key`.
template <class Entity, class Key>
void blend(std::vector<Entity>& from, const std::vector<Entity>& to, Key Entity::* key, float part) {
  for (Entity& entity : from) {
    const auto next = std::ranges::lower_bound(to, entity.*key, {}, key);
    if (next == to.end() || (*next).*key != entity.*key) continue;
    if (glm::distance(entity.position, next->position) > teleport_m) continue;
    entity.position = glm::mix(entity.position, next->position, part);
    blend_heading(entity, *next, part);
  }
}

}  // namespace

void Interpolation::set_lane(wire::Lane lane) {
  if (std::exchange(lane_, lane) != lane) transits_.clear();
}

void Interpolation::add(wire::View view, Micros arrived_at) {
  // What came before a stage or a reset lies in another place.
  if (!frames_.empty() && (view.epoch != frames_.back().epoch || view.stage != frames_.back().stage))
    frames_.clear();
  // A paused game repeats its last tick, and its clock falls behind this one for good.
  if (!frames_.empty() && view.tick == frames_.back().tick) {
    frames_.pop_back();
    transits_.clear();
  }
  transits_.push_back(arrived_at - time_of(view));
  frames_.push_back(std::move(view));
  if (transits_.size() > remembered_transits) transits_.pop_front();
  if (frames_.size() > max_buffered_frames) frames_.pop_front();
  adapt();
}

void Interpolation::adapt() {
  std::vector<Micros> transits(transits_.begin(), transits_.end());
  const auto slow =
      transits.end() - 1 - static_cast<std::ptrdiff_t>(transits.size() / 200);  // 99.5% are faster.
  std::ranges::nth_element(transits, slow);
  fastest_transit_ = std::ranges::min(transits);
  Micros stall = *slow - fastest_transit_;
  if (lane_ == wire::Lane::stream && transits.size() < remembered_transits)
    stall = std::max(stall, round_trip_);
  if (lane_ == wire::Lane::datagram && transits.size() < transits_that_show_jitter)
    stall = std::max(stall, usual_jitter);
  delay_ = std::clamp(stall + widest_frame_gap, min_delay, max_delay);
}

void Interpolation::advance_clock(Micros now) {
  const Micros wanted = now - fastest_transit_ - delay_;
  const Micros elapsed = now - last_now_.value_or(now);
  const Micros lag = wanted - (shown_ + elapsed);
  if (!last_now_ || lag > hopeless_lag) {
    shown_ = wanted;
  } else {
    const double steering =
        std::clamp(to_seconds(lag) / to_seconds(steering_time), -max_steering, max_steering);
    shown_ += std::chrono::round<Micros>(elapsed * (1 + steering));
  }
  shown_ = std::min(shown_, time_of(frames_.back()));
  last_now_ = now;
}

InterpolatedView Interpolation::at(Micros now) {
  const Micros before = shown_;
  advance_clock(now);
  while (frames_.size() > 1 && time_of(frames_[1]) <= shown_) frames_.pop_front();

  const wire::View& from = frames_.front();
  InterpolatedView moment{.view = from, .frozen = shown_ == before && shown_ == time_of(frames_.back())};
  if (frames_.size() == 1 || shown_ <= time_of(from)) return moment;

  const wire::View& to = frames_[1];
  const auto part = static_cast<float>(to_seconds(shown_ - time_of(from)) / to_seconds(to.tick - from.tick));
  blend(moment.view.players, to.players, &session::Player::seat, part);
  blend(moment.view.enemies, to.enemies, &pack::Enemy::id, part);
  blend(moment.view.projectiles, to.projectiles, &pack::Projectile::id, part);
  blend(moment.view.game_entities, to.game_entities, &session::GameEntity::id, part);
  moment.view.tick = std::chrono::floor<Ticks>(shown_);
  moment.fraction = static_cast<float>(to_seconds(shown_) * ticks_per_second - moment.view.tick.count());
  return moment;
}

}  // namespace packraid::client
