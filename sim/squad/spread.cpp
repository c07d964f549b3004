#include "sim/squad/spread.hpp"

#include "sim/core/fail.hpp"

namespace packraid::squad {

Status check_spread(const world::Markers& markers) {
  constexpr float at_origin_m = 0.01F;  // Allows for rounding in an export.
  std::size_t points = 0;
  for (const auto* list :
       {&markers.pack_spawns, &markers.waypoints, &markers.hold_posts, &markers.containers}) {
    for (const world::Marker& marker : *list) {
      if (glm::length(flat(marker.position)) > at_origin_m) return {};
      ++points;
    }
  }
  if (points == 0) return {};
  return fail("BAD_CATALOG",
              "every pack spawn, waypoint, hold post and container lies at the origin; give them positions");
}

}  // namespace packraid::squad
