#include "netsim/load/load.hpp"

#include "netsim/link/meter.hpp"
#include "services/common/descriptor_limit.hpp"
#include "sim/core/fail.hpp"

namespace packraid::netsim {

void LoadReport::add_percentiles(const std::string& prefix, const Histogram& spans) {
  add(prefix + "p50_ms", spans.percentile_ms(0.5));
  add(prefix + "p95_ms", spans.percentile_ms(0.95));
  add(prefix + "p99_ms", spans.percentile_ms(0.99));
  add(prefix + "max_ms", spans.percentile_ms(1));
}

void LoadReport::add_rate(const std::string& key, double value, double wanted) {
  add(key, value);
  if (value < min_delivered * wanted)
    problems.push_back(fmt::format("{} was {:.1f}, and not {:g}", key, value, wanted));
}

Status make_room_for_connections(int count) {
  constexpr rlim_t other_files = 64;
  const rlim_t needed = count + other_files;
  const rlim_t allowed = services::raise_descriptor_limit();
  if (allowed >= needed) return {};
  return fail("TOO_MANY_CONNECTIONS", "{} connections need {} open files, and `ulimit -Hn` allows {}", count,
              needed, allowed);
}

}  // namespace packraid::netsim
