#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "netsim/link/meter.hpp"
#include "netsim/link/profile.hpp"
#include "sim/core/random.hpp"

namespace packraid::netsim {

enum class Direction : std::uint8_t { up, down };
enum class Protocol : std::uint8_t { udp, other };

/// What keeps one direction of a conversation in order. One queue for all of them would add delay.
struct FlowOrder {
  Micros last_due{};
  std::uint64_t sent = 0;
  std::uint64_t newest_delivered = 0;
};

/// A packet on its way.
struct Passage {
  Direction direction{};
  Micros sent{};
  Micros due{};
  std::uint64_t number = 0;  ///< Of a UDP datagram within its flow, from 1.
  bool is_copy = false;
};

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
  /// A number that changes whenever the address that the peer's UDP comes from does.
  int address(Micros now) const;

  /// Counts a packet that is really dropped if it is lost, and says when it arrives: never, once or twice.
  std::vector<Passage> carry(Direction direction, Protocol protocol, std::size_t bytes, Micros now,
                             FlowOrder& order);
  void count_delivered(const Passage& passage, Micros now, FlowOrder& order);

  void count_blocked() { ++meter_->blocked; }
  /// Records how long a packet really took. With the last one the other way, that makes a round trip.
  void count_delivered(Direction direction, Micros took);

 private:
  struct OneWay {
    bool in_burst = false;
    Micros free_at{};
    std::optional<Micros> unanswered;
  };
  OneWay& one_way(Direction direction) { return ways_[static_cast<std::size_t>(direction)]; }

  Profile profile_;
  Random random_;
  Meter* meter_;
  Micros since_{};
  std::optional<Micros> reset_at_;
  std::optional<Micros> new_address_at_;
  int address_ = 0;
  std::array<OneWay, 2> ways_;
};

}  // namespace packraid::netsim
