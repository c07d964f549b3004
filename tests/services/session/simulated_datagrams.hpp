#pragma once

#include <map>
#include <memory>

#include "client/core/channel.hpp"
#include "services/common/datagram_port.hpp"
#include "sim/core/random.hpp"

namespace packraid::testing {

/// A datagram port and the way to it, with no socket, on a clock that the test moves.
class SimulatedDatagrams final : public services::DatagramPort {
 public:
  /// One direction of every lane.
  struct Way {
    Millis delay{};
    Millis jitter{};  ///< Added at random, so that datagrams overtake each other.
    double loss = 0;
    double duplication = 0;
    std::size_t bytes_per_second = 0;  ///< Of each lane, behind a queue with no limit. 0 for any.

    std::size_t bytes_sent = 0;
    std::size_t largest = 0;
  };

  std::unique_ptr<client::DatagramSocket> connect(const v1::DatagramOffer& offer, const Micros& clock);
  /// Every lane that is open loses all from now on, as when a client's address changes.
  void break_open_lanes() { first_unbroken_ = offers(); }
  int offers() const { return static_cast<int>(lanes_.size()); }

  std::unique_ptr<services::DatagramLane> open_lane(v1::DatagramOffer& offer) override;
  void receive() override {}
  void flush() override {}

  Way up;
  Way down;

 private:
  struct Pipe {
    std::multimap<Micros, std::string> in_flight;
    Micros busy_until{};
  };
  struct Lane {
    Pipe up;
    Pipe down;
    bool connected = false;
  };
  template <class Interface>
  class End;

  const Micros* clock_ = nullptr;
  Random random_{1};
  std::map<int, Lane> lanes_;
  int first_unbroken_ = 0;
};

}  // namespace packraid::testing
