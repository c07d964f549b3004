#include "content/levels/start_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "content/levels/enclosure.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_candidates = 48;
constexpr int samples_of_candidate = 40;
constexpr std::size_t max_rivals_named = 3;
constexpr double min_rival_m2 = 20;
/// A smaller interior that is sealed off from the ground around it is a house, and no map.
constexpr double min_sealed_map_m2 = 200;
/// By how much another floor must outscore the largest.
constexpr double winning_margin = 1.25;
/// Of open floor with no wall in sight, where a room has 1.
constexpr double bare_ground_weight = 0.02;
/// What is left of the score of a floor that is the outside of another, or lies under it.
constexpr double outside_weight = 0.2;

constexpr std::array setting_names = {"outdoors", "indoors", "on a roof", "under other floor or a roof",
                                      "inside what seems a closed block"};

/// Islands that lead to each other.
struct Candidate {
  IslandSet region;
  double area_m2 = 0;
  double roofless_m2 = 0;  ///< With bare roofs counted as a tenth.
  double score = 0;        ///< Its area, weighed by how much it looks like a place to play.
  Setting setting{};       ///< Of most of it.
  Vec3 point{};
  world::Bounds sampled{Vec3(INFINITY), Vec3(-INFINITY)};
  float mean_height_m = 0;
  std::array<int, setting_names.size()> samples{};  ///< How many have each setting.

  int samples_in(Setting kind) const { return samples[static_cast<std::size_t>(kind)]; }
};

/// A roof with nothing on it or near it.
bool is_bare_roof(const Islands& islands, const world::FloorPolygon& polygon) {
  const Vec3 eye = polygon.centre + Vec3(0, 1.5F, 0);
  for (const Vec3 direction : {Vec3(0, 1, 0), Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
    if (islands.terrain().ray_distance(eye, direction, 40)) return false;
  }
  return islands.island_at(polygon.centre - Vec3(0, 31, 0), {1, 30}).has_value();
}

/// A navmesh may lie a little above the highest face.
bool is_played(const world::Bounds& played, const world::FloorPolygon& polygon) {
  return world::contains(world::grown(played, {0, 0.5F, 0}), polygon.centre);
}

/// The largest first.
std::vector<Candidate> find_candidates(const Islands& islands, const world::Bounds& played) {
  std::vector<double> areas(islands.count());
  std::vector<double> roofless(islands.count());
  for (const world::FloorPolygon& polygon : islands.floor()) {
    if (is_played(played, polygon)) areas[polygon.island] += polygon.area_m2;
    if (world::contains(played, polygon.centre))
      roofless[polygon.island] += polygon.area_m2 * (is_bare_roof(islands, polygon) ? 0.1 : 1);
  }
  std::vector<int> order(islands.count());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int island) { return roofless[island]; });

  std::vector<Candidate> candidates;
  for (const int first : order) {
    if (candidates.size() == max_candidates) break;
    if (std::ranges::any_of(candidates, [&](const Candidate& known) { return known.region[first]; }))
      continue;
    Candidate candidate{.region = islands.region_of(first), .point = islands.point_on(first)};
    for (int island = 0; island < islands.count(); ++island) {
      if (!candidate.region[island]) continue;
      candidate.area_m2 += areas[island];
      candidate.roofless_m2 += roofless[island];
    }
    candidates.push_back(std::move(candidate));
  }
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::roofless_m2);
  return candidates;
}

/// The setting of one point, and from 0 to 1 how much it looks like a place to play.
std::pair<Setting, double> judge_point(const Islands& islands, Vec3 feet, const IslandSet& region) {
  const float height = islands.terrain().level().agents()[islands.agent()].height_m;
  const Enclosure around = enclosure_at(islands.terrain(), feet + Vec3(0, std::min(1.5F, 0.85F * height), 0));
  // Up to four rays meet the outside of a lone building; more, the two sides of a street.
  const double sides = std::min(1.0, around.front_sides / 6.0);
  const double walled = sides * sides * sides;
  const Setting setting = around.setting();
  // The back of a face overhead may be a floor with no thickness, seen from the space under a map.
  if (setting == Setting::room) return {setting, around.ceiling_is_back ? 0.4 : 1};
  if (setting == Setting::inside_block) return {setting, 0.015 + 0.5 * walled};
  if (setting == Setting::underside) return {setting, 0.02 + 0.5 * walled};

  const std::optional<int> below = islands.island_at(feet - Vec3(0, 31, 0), {0.5F, 30});
  if (below && !region[*below]) return {walled < 0.1 ? Setting::roof : Setting::outdoors, 0.005 + walled};
  return {Setting::outdoors, bare_ground_weight + walled};
}

/// Fills in its score and setting, from points spread evenly over its area.
void judge(const Islands& islands, const world::Bounds& played, Candidate& candidate) {
  const double each_m2 = candidate.area_m2 / samples_of_candidate;
  double passed_m2 = 0;
  int taken = 0;
  for (const world::FloorPolygon& polygon : islands.floor()) {
    if (!candidate.region[polygon.island] || !is_played(played, polygon)) continue;
    for (passed_m2 += polygon.area_m2; (taken + 0.5) * each_m2 < passed_m2; ++taken) {
      const Vec3 near = glm::mix(polygon.centre, polygon.corners[taken % polygon.corners.size()], 0.4F);
      const auto floor = islands.terrain().project(islands.agent(), near, {0.1F, 1});
      const auto [setting, weight] = judge_point(islands, floor ? floor->position : near, candidate.region);
      candidate.score += weight * each_m2;
      candidate.sampled = world::merged(candidate.sampled, {near, near});
      candidate.mean_height_m += near.y / samples_of_candidate;
      ++candidate.samples[static_cast<std::size_t>(setting)];
    }
  }
  candidate.setting =
      static_cast<Setting>(std::ranges::max_element(candidate.samples) - candidate.samples.begin());
}

bool lies_over(const Candidate& upper, const Candidate& lower) {
  const world::Bounds both = world::shared(upper.sampled, lower.sampled);
  return upper.mean_height_m > lower.mean_height_m + 2 && both.min.x < both.max.x && both.min.z < both.max.z;
}

/// The outside of a shell may have walls and towers of its own, and reach far beyond the rooms in it.
bool is_outside_of(const Candidate& upper, const Candidate& lower) {
  const int under_sky = upper.samples_in(Setting::outdoors) + upper.samples_in(Setting::roof);
  return under_sky >= 0.8 * samples_of_candidate &&
         lower.samples_in(Setting::room) >= 0.25 * samples_of_candidate &&
         lower.area_m2 >= upper.area_m2 / 3 && lies_over(upper, lower);
}

/// A bare plane, such as a sea, with a map that has walls hanging over it.
bool is_plane_under(const Candidate& lower, const Candidate& upper) {
  return lower.score < 1.1 * bare_ground_weight * lower.area_m2 && lower.samples_in(Setting::outdoors) > 0 &&
         upper.score > bare_ground_weight * upper.area_m2 && upper.area_m2 >= min_sealed_map_m2 &&
         lies_over(upper, lower);
}

/// Marks down the floors that are only what surrounds another.
void compare(std::vector<Candidate>& candidates) {
  for (Candidate& one : candidates) {
    if (std::ranges::any_of(candidates, [&](const Candidate& other) { return is_outside_of(one, other); })) {
      one.setting = Setting::roof;
      one.score *= outside_weight;
    } else if (std::ranges::any_of(candidates,
                                   [&](const Candidate& other) { return is_plane_under(one, other); })) {
      one.setting = Setting::underside;
      one.score *= outside_weight * outside_weight;
    }
  }
}

/// Open ground is left only for a whole map that stands on it or hangs over it, and not for one house of
/// several.
bool displaces(const Candidate& other, const Candidate& largest, double indoors_m2) {
  if (other.score < winning_margin * largest.score) return false;
  if (largest.setting != Setting::outdoors && largest.setting != Setting::room) return true;
  if (other.setting == Setting::room) {
    return other.area_m2 >= std::min(min_sealed_map_m2, largest.area_m2 / 2) &&
           (largest.setting == Setting::room || other.area_m2 > 0.6 * indoors_m2);
  }
  return other.setting == Setting::outdoors && other.area_m2 >= min_sealed_map_m2 &&
         lies_over(other, largest);
}

bool may_be_meant(const Candidate& other, const Candidate& chosen, bool is_largest) {
  if (&other == &chosen || other.area_m2 < min_rival_m2 || other.score == 0) return false;
  if (chosen.setting == Setting::inside_block) return true;
  if (other.setting == Setting::inside_block) return false;
  if (is_largest && other.setting == Setting::outdoors && other.score >= 0.1 * chosen.score) return true;
  // Scores of unlike places are harder to compare.
  const bool unlike = (other.setting == Setting::room) != (chosen.setting == Setting::room);
  if (unlike) return other.area_m2 >= min_sealed_map_m2 / 2 && other.score >= 0.25 * chosen.score;
  return other.score >= 0.6 * chosen.score && other.area_m2 >= 0.25 * chosen.area_m2;
}

std::string described(const Candidate& candidate) {
  return fmt::format("{:.0f} m² {} (`--start {:.1f},{:.1f},{:.1f}`)", candidate.area_m2,
                     setting_names[static_cast<std::size_t>(candidate.setting)], candidate.point.x,
                     candidate.point.y, candidate.point.z);
}

std::optional<std::string> doubt_about(const Candidate& chosen, const std::vector<Candidate>& candidates) {
  std::vector<const Candidate*> rivals;
  for (const Candidate& other : candidates) {
    if (may_be_meant(other, chosen, &other == &candidates.front())) rivals.push_back(&other);
  }
  if (rivals.empty()) return {};
  std::ranges::stable_sort(rivals, std::greater(), &Candidate::score);
  rivals.resize(std::min(rivals.size(), max_rivals_named));
  std::string others;
  for (const Candidate* rival : rivals) others += (others.empty() ? "" : ", or ") + described(*rival);
  return fmt::format(
      "it is not clear where play should start: {} was chosen, but there is also {}; choose with that "
      "option, "
      "or with `start = [X, Y, Z]` in the level's TOML",
      described(chosen), others);
}

}  // namespace

StartChoice choose_start(const Islands& islands, const world::Bounds& played) {
  std::vector<Candidate> candidates = find_candidates(islands, played);
  const Candidate& largest = candidates.front();
  if (candidates.size() == 1) return {largest.region};
  for (Candidate& candidate : candidates) {
    // A much smaller one can neither win nor raise a doubt.
    if (candidate.area_m2 > largest.score / 16) judge(islands, played, candidate);
  }
  compare(candidates);
  double indoors_m2 = 0;
  for (const Candidate& candidate : candidates)
    indoors_m2 += candidate.setting == Setting::room ? candidate.area_m2 : 0;
  const Candidate* chosen = &largest;
  for (const Candidate& candidate : candidates) {
    if (candidate.score > chosen->score && displaces(candidate, largest, indoors_m2)) chosen = &candidate;
  }
  return {chosen->region, chosen == &largest, doubt_about(*chosen, candidates)};
}

}  // namespace packraid::content
