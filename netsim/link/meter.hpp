#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sim/core/time.hpp"

namespace packraid::netsim {

/// Spans of time to three significant digits, in memory that does not grow with their number.
class Histogram {
 public:
  void add(Micros span);
  /// The span that this fraction of all are no longer than. Zero when there are none.
  double percentile_ms(double fraction) const;

 private:
  std::map<std::int64_t, std::uint64_t> counts_;
  std::uint64_t total_ = 0;
};

/// A process that stands still for longer than this has been starved.
constexpr double max_stall_ms = 750;

/// What a link did to the traffic that it carried, by its clock. Links without packets count chunks.
struct Measured {
  std::uint64_t packets = 0;
  std::uint64_t bytes = 0;
  std::uint64_t lost = 0;
  std::uint64_t blocked = 0;  ///< By a black hole or a full queue. These are not among `packets`.
  double loss_percent = 0;
  double delay_p50_ms = 0;  ///< One way.
  double delay_p95_ms = 0;
  double delay_p99_ms = 0;
  double jitter_ms = 0;  ///< The interquartile range of the delay, which for a uniform ±j is j.
  double round_trip_p50_ms = 0;
  double round_trip_p95_ms = 0;
  double round_trip_p99_ms = 0;
  double timer_late_p95_ms = 0;
  double timer_late_max_ms = 0;
  std::uint64_t duplicated = 0;  ///< Second copies that were delivered. These are not among `packets`.
  std::uint64_t reordered = 0;   ///< Delivered after a later packet of their conversation.

  /// Whether the link's own timers ran so late that it did not keep to its profile.
  bool starved() const { return timer_late_p95_ms > 15 || timer_late_max_ms > max_stall_ms; }
};

struct Meter {
  std::uint64_t packets = 0;
  std::uint64_t bytes = 0;
  std::uint64_t lost = 0;
  std::uint64_t blocked = 0;
  std::uint64_t duplicated = 0;
  std::uint64_t reordered = 0;
  Histogram delay;
  Histogram round_trip;
  Histogram timer_late;

  Measured read() const;
};

/// One line for people.
std::string describe(const Measured& measured);
void to_json(nlohmann::json& json, const Measured& measured);
void from_json(const nlohmann::json& json, Measured& measured);

}  // namespace packraid::netsim
