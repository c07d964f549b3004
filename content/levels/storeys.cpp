#include "content/levels/storeys.hpp"

#include <algorithm>
#include <map>

#include "sim/world/terrain.hpp"

namespace packraid::content {
namespace {

constexpr float slice_m = 0.25F;
/// Floors that are nearer in height leave no headroom, so one cannot hide the other.
constexpr float min_storey_gap_m = 1.9F;
constexpr float level_within_m = 0.11F;
/// A storey has this share of the floor, within these areas. Less is a landing or the top of a crate.
constexpr float min_storey_share = 0.02F;
constexpr float min_storey_m2 = 6;
constexpr float ample_storey_m2 = 40;

/// The floor at one height.
struct Slice {
  double area_m2 = 0;
  double built_m2 = 0;  ///< What is level or has a ceiling, as a hillside is not.
  double height_times_area = 0;
};

using Slices = std::map<int, Slice>;

Slices slices_of(const world::Level& level, std::span<const world::FloorPolygon> floor) {
  const world::Terrain bare(level.with_markers({}));
  Slices slices;
  for (const world::FloorPolygon& polygon : floor) {
    const auto [low, high] = std::ranges::minmax(polygon.corners, {}, [](Vec3 corner) { return corner.y; });
    const bool is_level = high.y - low.y < level_within_m;
    const bool is_built =
        is_level || bare.ray_distance({polygon.centre.x, high.y + 0.5F, polygon.centre.z}, {0, 1, 0}, 30);
    // A slope's area is shared among its heights, or a long ramp would count as a floor half way up.
    const int parts = 1 + static_cast<int>((high.y - low.y) / slice_m);
    const double part_m2 = double{polygon.area_m2} / parts;
    for (int part = 0; part < parts; ++part) {
      const float height = std::lerp(low.y, high.y, (part + 0.5F) / parts);
      Slice& slice = slices[static_cast<int>(std::lround(height / slice_m))];
      slice.area_m2 += part_m2;
      slice.built_m2 += is_built ? part_m2 : 0;
      slice.height_times_area += height * part_m2;
    }
  }
  return slices;
}

Slice sum_around(const Slices& slices, int middle, int each_way) {
  Slice sum;
  for (auto at = slices.lower_bound(middle - each_way); at != slices.upper_bound(middle + each_way); ++at) {
    sum.area_m2 += at->second.area_m2;
    sum.built_m2 += at->second.built_m2;
  }
  return sum;
}

/// The heights at which there is much floor, lowest first.
std::vector<float> main_heights(const Slices& slices) {
  double total_m2 = 0;
  std::vector<std::pair<int, Slice>> largest_first;
  for (const auto& [number, slice] : slices) {
    total_m2 += slice.area_m2;
    if (slice.area_m2 > 0) largest_first.emplace_back(number, slice);
  }
  std::ranges::stable_sort(largest_first, std::greater(), [](const auto& entry) {
    return std::pair(entry.second.built_m2, entry.second.area_m2);
  });
  const double enough_m2 = std::clamp<double>(min_storey_share * total_m2, min_storey_m2, ample_storey_m2);
  std::vector<float> heights;
  for (const auto& [number, slice] : largest_first) {
    const float height = slice.height_times_area / slice.area_m2;
    const auto is_near = [&](float other) { return std::abs(other - height) < min_storey_gap_m; };
    if (heights.size() == max_storeys || std::ranges::any_of(heights, is_near)) continue;
    const double built_m2 = sum_around(slices, number, 1).built_m2;
    if (heights.empty() || (built_m2 >= enough_m2 && built_m2 >= sum_around(slices, number, 3).area_m2 / 3))
      heights.push_back(height);
  }
  std::ranges::sort(heights);
  return heights;
}

}  // namespace

std::vector<Storey> find_storeys(const world::Level& level, std::span<const world::FloorPolygon> floor) {
  std::vector<Storey> storeys;
  for (const float height : main_heights(slices_of(level, floor))) {
    if (!storeys.empty()) {
      // Half way up, but over the head of a jump where there is room.
      const float below = storeys.back().floor_m;
      storeys.back().top_m = std::max((below + height) / 2, std::min(below + 1.5F, height - 0.5F));
    }
    storeys.push_back({height, height, height});
  }
  if (storeys.empty()) return {Storey{}};
  for (const world::FloorPolygon& polygon : floor) {
    Storey& storey = storeys[storey_at(storeys, polygon.centre.y)];
    storey.low_m = std::min(storey.low_m, polygon.centre.y);
    storey.high_m = std::max(storey.high_m, polygon.centre.y);
    storey.area_m2 += polygon.area_m2;
  }
  return storeys;
}

std::size_t storey_at(std::span<const Storey> storeys, float feet_y) {
  std::size_t index = 0;
  while (index + 1 < storeys.size() && feet_y >= storeys[index].top_m) ++index;
  return index;
}

}  // namespace packraid::content
