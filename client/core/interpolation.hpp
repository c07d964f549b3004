#pragma once

#include <deque>

#include "sim/core/time.hpp"
#include "wire/frames/datagram.hpp"
#include "wire/frames/view.hpp"

namespace packraid::client {

/// The world between two frames.
struct InterpolatedView {
  wire::View view;      ///< Its tick is the last whole one.
  float fraction = 0;   ///< Of the next tick.
  bool frozen = false;  ///< Frames ran out, so nothing has moved since the moment before.
};

/// Shows the world a little in the past, so that it moves smoothly through jitter, and through the stalls
/// that packet loss causes in TCP. How far in the past follows the last half minute on the lane that is in
/// use.
class Interpolation {
 public:
  /// `round_trip` is a first guess at how long a stall of the stream lasts, used until enough frames have
  /// been seen.
  explicit Interpolation(Micros round_trip) : round_trip_(round_trip) {}

  /// Say `Peer::lane()` before each frame is added. On the datagram lane no stall is allowed for.
  void set_lane(wire::Lane lane);
  void add(wire::View view, Micros arrived_at);
  /// Needs a frame. `now` never goes back, and then neither does the moment.
  InterpolatedView at(Micros now);
  /// How long after its earliest possible arrival a frame is shown.
  Micros delay() const { return delay_; }

 private:
  void adapt();
  void advance_clock(Micros now);

  Micros round_trip_;
  wire::Lane lane_ = wire::Lane::stream;
  std::deque<wire::View> frames_;
  std::deque<Micros> transits_;  ///< Of recent frames: arrival on this clock minus tick on the server's.
  Micros fastest_transit_{};
  Micros delay_{};
  std::optional<Micros> last_now_;
  Micros shown_{};  ///< On the server's clock.
};

}  // namespace packraid::client
