#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "netsim/link/meter.hpp"
#include "netsim/link/profile.hpp"
#include "sim/core/random.hpp"

namespace packraid::netsim {

enum class Direction : std::uint8_t { up, down };

/// The network between one peer and the server: the model that all three links share. It has no clock.
class Path {
 public:
  /// `meter` must outlive it.
  Path(Profile profile, Random random, Meter& meter, Micros now);

  const Profile& profile() const { return profile_; }
  void switch_to(Profile profile, Micros now);

  Micros draw_delay();
  double draw_unit() { return random_.unit(); }
  /// Counts a packet, and decides whether it is lost.
  bool loses(Direction direction, std::size_t bytes);
  /// When a packet offered now has passed the bandwidth cap, behind those before it.
  Micros transmit(Direction direction, std::size_t bytes, Micros now);
  /// How long a packet offered now would wait for the bandwidth cap.
  Micros backlog(Direction direction, Micros now) const;
  bool is_dark(Micros now) const;
  /// When connections are to be reset, if that is still to come.
  std::optional<Micros> reset_at() const { return reset_at_; }
  /// True once, when that time has come.
  bool take_reset(Micros now);

  void count_blocked() { ++meter_->blocked; }
  /// Records how long a packet really took. With the last one the other way, that makes a round trip.
  void count_delivered(Direction direction, Micros took);

 private:
  struct Lane {
    bool in_burst = false;
    Micros free_at{};
    std::optional<Micros> unanswered;
  };
  Lane& lane(Direction direction) { return lanes_[static_cast<std::size_t>(direction)]; }

  Profile profile_;
  Random random_;
  Meter* meter_;
  Micros since_{};
  std::optional<Micros> reset_at_;
  std::array<Lane, 2> lanes_;
};

}  // namespace packraid::netsim
