#include "netsim/link/meter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace packraid::netsim {

void Histogram::add(Micros span) {
  const std::int64_t micros = std::max<std::int64_t>(span.count(), 0);
  std::int64_t step = 1;
  while (micros / step >= 1000) step *= 10;
  ++counts_[(micros + step / 2) / step * step];
  ++total_;
}

double Histogram::percentile_ms(double fraction) const {
  std::uint64_t seen = 0;
  for (const auto& [micros, count] : counts_) {
    seen += count;
    if (seen >= fraction * total_) return to_millis(Micros(micros));
  }
  return 0;
}

Measured Meter::read() const {
  return {
      .packets = packets,
      .bytes = bytes,
      .lost = lost,
      .blocked = blocked,
      .loss_percent = packets == 0 ? 0 : std::round(1e5 * lost / packets) / 1e3,
      .delay_p50_ms = delay.percentile_ms(0.5),
      .delay_p95_ms = delay.percentile_ms(0.95),
      .delay_p99_ms = delay.percentile_ms(0.99),
      .jitter_ms = std::round((delay.percentile_ms(0.75) - delay.percentile_ms(0.25)) * 10) / 10,
      .round_trip_p50_ms = round_trip.percentile_ms(0.5),
      .round_trip_p95_ms = round_trip.percentile_ms(0.95),
      .round_trip_p99_ms = round_trip.percentile_ms(0.99),
      .timer_late_p95_ms = timer_late.percentile_ms(0.95),
      .timer_late_max_ms = timer_late.percentile_ms(1),
      .duplicated = duplicated,
      .reordered = reordered,
  };
}

std::string describe(const Measured& measured) {
  if (measured.packets == 0) return fmt::format("nothing crossed the link ({} blocked)", measured.blocked);
  std::string text = fmt::format("round trip {:.0f} ms, delay {:.0f} ± {:.0f} ms, loss {:.2f}% of {} packets",
                                 measured.round_trip_p50_ms, measured.delay_p50_ms, measured.jitter_ms,
                                 measured.loss_percent, measured.packets);
  if (measured.duplicated + measured.reordered > 0)
    text += fmt::format(", {} duplicated, {} reordered", measured.duplicated, measured.reordered);
  return text;
}

#define MEASURED_FIELDS                                                                              \
  packets, bytes, lost, blocked, loss_percent, delay_p50_ms, delay_p95_ms, delay_p99_ms, jitter_ms,  \
      round_trip_p50_ms, round_trip_p95_ms, round_trip_p99_ms, timer_late_p95_ms, timer_late_max_ms, \
      duplicated, reordered
#define WRITE_FIELD(name) json[#name] = measured.name;
#define READ_FIELD(name) json.at(#name).get_to(measured.name);

void to_json(nlohmann::json& json, const Measured& measured) {
  NLOHMANN_JSON_PASTE(WRITE_FIELD, MEASURED_FIELDS)
}

void from_json(const nlohmann::json& json, Measured& measured) {
  NLOHMANN_JSON_PASTE(READ_FIELD, MEASURED_FIELDS)
}

}  // namespace packraid::netsim
