#include "sim/world/internal/corridor.hpp"

#include <algorithm>

#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

struct Effort {
  int passes;              ///< Of straightening.
  float tolerated_detour;  ///< A path within this of the straight line is good enough.
  std::size_t corners;     ///< Tried for a better way round.
};
constexpr Effort quick{2, 1.03F, 24};
constexpr Effort thorough{24, 1.001F, 600};

constexpr float worthwhile_gain_m = 0.005F;
constexpr float same_point_m = 0.005F;
constexpr float turn_berth_m = 0.03F;
constexpr float sharp_turn_berth_m = 0.1F;
constexpr std::ptrdiff_t longest_loop = 32;

/// Adds polygons to a corridor, dropping any stretch that comes back to where it has been.
void extend(Corridor& corridor, std::span<const std::uint32_t> polygons) {
  for (const std::uint32_t polygon : polygons) {
    const auto recent = corridor.end() - std::min(longest_loop, std::ssize(corridor));
    corridor.erase(std::find(recent, corridor.end(), polygon), corridor.end());
    corridor.push_back(polygon);
  }
}

}  // namespace

NavPoint wide_turn(const Surface& surface, std::span<const CorridorPoint> steps, std::size_t index) {
  if (index == 0 || index + 1 == steps.size()) return steps[index];
  const Vec2 at = flat(steps[index].position);
  const Vec2 in = at - flat(steps[index - 1].position);
  const Vec2 out = flat(steps[index + 1].position) - at;
  const Vec2 outward = in * glm::length(out) - out * glm::length(in);
  const float bend = glm::length(outward) / (glm::length(in) * glm::length(out));  // 1 at 60 degrees.
  if (!(bend > 1e-3F)) return steps[index];
  return surface.slide(steps[index],
                       at + glm::normalize(outward) * (bend > 1 ? sharp_turn_berth_m : turn_berth_m));
}

CorridorSearch::CorridorSearch() {
  for (Way* way : {&best_, &trial_, &rival_}) {
    way->corridor.reserve(usual_steps);
    way->steps.reserve(usual_steps);
  }
  ray_.reserve(usual_steps);
  corners_.reserve(usual_steps);
  stops_.reserve(usual_steps);
  corridor_index_.reserve(usual_steps);
}

PathOutcome CorridorSearch::run(const Surface& surface, const NavPoint& from, const NavPoint& to,
                                const PathOptions& options, std::span<const std::uint32_t> closed,
                                bool is_reroute) {
  const Job job{surface, from, to, closed};
  if (ray_reaches(job, surface.inset(from), surface.inset(to))) {
    best_.corridor = ray_;
    if (pull_tight(job, best_)) return PathOutcome::found;
  }
  if (const PathOutcome outcome = search(job, options.most_nodes, 0); outcome != PathOutcome::found)
    return outcome;
  const Effort& effort = options.thorough ? thorough : quick;
  straighten(job, effort.passes);

  // Straightening seldom changes which way round a block the path goes. These do, but the first heeds
  // no closed polygons.
  if (is_reroute) return PathOutcome::found;
  if (options.thorough && closed.empty()) try_any_angle_search(job, options.most_nodes);
  if (best_.length_m > effort.tolerated_detour * glm::distance(from.position, to.position))
    try_other_corners(job, effort.corners);
  return PathOutcome::found;
}

void CorridorSearch::try_any_angle_search(const Job& job, int max_nodes) {
  rival_ = best_;
  const bool found = search(job, max_nodes, DT_FINDPATH_ANY_ANGLE) == PathOutcome::found;
  if (found) straighten(job, thorough.passes);
  if (!found || rival_.length_m < best_.length_m) best_ = rival_;
}

/// A shorter path can turn only at wall corners inside an ellipse round its ends. Tries the innermost of
/// them.
void CorridorSearch::try_other_corners(const Job& job, std::size_t max_corners) {
  job.surface.wall_corners(job.from.position, job.to.position, best_.length_m,
                           job.surface.mesh.island(job.from.polygon), corners_);
  const auto by_way_of = [&](const NavPoint& corner) {
    return glm::distance(job.from.position, corner.position) +
           glm::distance(corner.position, job.to.position);
  };
  std::ranges::sort(corners_, {}, by_way_of);
  corners_.resize(std::min(corners_.size(), max_corners));
  stops_ = {{job.surface.inset(job.from)}, {job.surface.inset(job.to)}};
  for (const NavPoint& corner : corners_) stops_.push_back({corner});

  const auto walk = [&](int from, int to) { return ray_reaches(job, stops_[from].point, stops_[to].point); };
  if (!chain_stops(stops_, 1, best_.length_m, walk)) return;
  trial_.corridor.clear();
  for (int stop = 1; stop != 0; stop = stops_[stop].previous) {
    walk(stops_[stop].previous, stop);
    std::ranges::reverse(ray_);
    extend(trial_.corridor, ray_);
  }
  std::ranges::reverse(trial_.corridor);
  if (pull_tight(job, trial_) && trial_.length_m < best_.length_m) std::swap(best_, trial_);
}

PathOutcome CorridorSearch::search(const Job& job, int max_nodes, unsigned detour_options) {
  const PathOutcome outcome = polygon_search_.run(
      {job.surface.mesh.detour(), job.surface.filter, max_nodes, job.closed, detour_options}, job.from,
      job.to);
  if (outcome != PathOutcome::found) return outcome;
  best_.corridor.clear();
  extend(best_.corridor, polygon_search_.polygons());
  return pull_tight(job, best_) ? PathOutcome::found : PathOutcome::out_of_nodes;
}

/// Works out the shortest line inside a way's corridor.
bool CorridorSearch::pull_tight(const Job& job, Way& way) {
  const auto funnel = [&](std::vector<Vec3>& points, int options) {
    int count = 0;
    const dtStatus status = job.surface.query.findStraightPath(
        &job.from.position.x, &job.to.position.x, way.corridor.data(), static_cast<int>(way.corridor.size()),
        &points[0].x, nullptr, polygons_.data(), &count, longest_corridor, options);
    return status == DT_SUCCESS ? count : 0;
  };
  const int turn_count = funnel(turns_, 0);
  const int count = funnel(crossings_, DT_STRAIGHTPATH_ALL_CROSSINGS);
  if (turn_count == 0 || count == 0) return false;

  way.steps.assign(1, {{job.from.position, count > 1 ? polygons_[0] : job.from.polygon}, true});
  for (int i = 1, turn = 1; i + 1 < count && turn < turn_count; ++i) {
    const Vec3 point = crossings_[i];
    const dtPolyRef polygon = polygons_[i] != 0 ? polygons_[i] : job.to.polygon;
    const Vec3 last = way.steps.back().position;
    // Where the line runs along an edge, Detour may put the crossing anywhere on it, even past the next turn.
    const bool on_the_way = glm::dot(flat(point - last), flat(turns_[turn] - point)) >= -same_point_m;
    // Where several polygons meet, it gives one point again and again, a rounding error apart.
    if (flat_distance(point, last) < same_point_m) {
      way.steps.back().polygon = polygon;
    } else if (on_the_way) {
      way.steps.push_back({{point, polygon}});
    }
    if (turn + 1 < turn_count && flat_distance(point, turns_[turn]) < same_point_m) {
      way.steps.back().turns = true;
      ++turn;
    }
  }
  way.steps.push_back({job.to, true});

  way.length_m = 0;
  for (std::size_t i = 1; i < way.steps.size(); ++i)
    way.length_m += glm::distance(way.steps[i - 1].position, way.steps[i].position);
  return true;
}

void CorridorSearch::straighten(const Job& job, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    if (!cut_bends(job) || !pull_tight(job, trial_) || trial_.length_m > best_.length_m - worthwhile_gain_m)
      return;
    std::swap(best_, trial_);
  }
}

/// Makes the trial corridor from the best one, with the widest ray that fits across each bend.
bool CorridorSearch::cut_bends(const Job& job) {
  const std::vector<CorridorPoint>& steps = best_.steps;
  const std::span<const std::uint32_t> corridor = best_.corridor;
  const std::size_t last_leg = steps.size() - 2;
  corridor_index_.clear();
  for (auto at = corridor.begin(); const CorridorPoint& step : steps) {
    at = std::find(at, corridor.end(), step.polygon);
    if (at == corridor.end()) return false;
    corridor_index_.push_back(at - corridor.begin());
  }
  const auto along = [&](std::size_t leg, float fraction) {
    return job.surface.inset(
        {glm::mix(steps[leg].position, steps[leg + 1].position, fraction), steps[leg].polygon});
  };

  trial_.corridor.clear();
  std::size_t first_free_leg = 0;
  for (std::size_t bend = 1; bend <= last_leg; ++bend) {
    if (!steps[bend].turns || bend <= first_free_leg) continue;
    std::size_t back = bend - 1 - first_free_leg;
    std::size_t ahead = last_leg - bend;
    for (float spread = 1; spread > 0.1F;) {
      const std::size_t begin = bend - 1 - back;
      const std::size_t end = bend + ahead;
      if (ray_reaches(job, along(begin, 1 - spread), along(end, spread)) &&
          !std::ranges::equal(ray_, corridor.subspan(corridor_index_[begin],
                                                     corridor_index_[end] - corridor_index_[begin] + 1))) {
        const std::size_t kept = trial_.corridor.empty() ? 0 : corridor_index_[first_free_leg];
        extend(trial_.corridor, corridor.subspan(kept, corridor_index_[begin] - kept));
        extend(trial_.corridor, ray_);
        first_free_leg = end;
        break;
      }
      if (back == 0 && ahead == 0) spread /= 3;
      (back > ahead ? back : ahead) /= 2;
    }
  }
  if (trial_.corridor.empty()) return false;
  extend(trial_.corridor, corridor.subspan(corridor_index_[first_free_leg]));
  return true;
}

bool CorridorSearch::ray_reaches(const Job& job, const NavPoint& from, const NavPoint& to) {
  return job.surface.reaches(from, to, &ray_) && std::ranges::find_first_of(ray_, job.closed) == ray_.end();
}

}  // namespace packraid::world
