#include "sim/world/internal/link_search.hpp"

#include <algorithm>

namespace packraid::world {
namespace {

/// Each closes the blocked links of a tile or more, or the way of one walk.
constexpr int max_link_searches = 12;
/// A walk that fails has made several searches of its own.
constexpr int max_failed_walks = 4;

bool blocks_link(const Obstacle& obstacle, const LinkCurve& curve) {
  for (int side = 0; side < obstacle.sides(); ++side) {
    if (obstacle.is_beyond(side, curve.from) && obstacle.is_beyond(side, curve.to)) return false;
  }
  const CurvePoints points = points_along(curve);
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (obstacle.entry(points[i - 1], points[i])) return true;
  }
  return false;
}

}  // namespace

LinkSearch::LinkSearch() {
  LinkGraph::set_costs(filter_);
  closed_.reserve(usual_steps);
  chosen_.reserve(usual_steps);
  leg_.corners.reserve(usual_steps);
  path_.corners.reserve(usual_steps);
  path_.crossings.reserve(usual_steps);
}

PathOutcome LinkSearch::run(const Job& job, WalkSearch& walk, std::span<const std::uint32_t> choke_points) {
  filter_.setIncludeFlags(job.walk.options.areas);
  closed_.assign(job.walk.doorways.begin(), job.walk.doorways.end());
  closed_.insert(closed_.end(), choke_points.begin(), choke_points.end());
  int failed_walks = 0;
  for (int attempt = 0; attempt < max_link_searches && failed_walks < max_failed_walks; ++attempt) {
    const PathOutcome chose =
        search_.run({job.graph.detour(), filter_, job.walk.options.most_nodes, closed_}, job.from, job.to);
    if (chose == PathOutcome::unreachable && !closed_.empty()) break;
    if (chose != PathOutcome::found) return chose;
    chosen_.clear();
    for (const std::uint32_t polygon : search_.polygons()) {
      if (const NavLink* link = job.graph.link_at(polygon)) chosen_.push_back(link);
    }
    if (chosen_.empty() || min_cost_m(job) >= job.max_cost_m) break;
    if (close_blocked_links(job)) continue;
    const PathOutcome joined = join_by_walks(job, walk);
    if (joined == PathOutcome::out_of_nodes) return joined;
    if (joined == PathOutcome::found) return cost_m_ < job.max_cost_m ? joined : PathOutcome::blocked;
    ++failed_walks;
  }
  return PathOutcome::blocked;
}

/// As if every walk between the chosen links were straight.
float LinkSearch::min_cost_m(const Job& job) const {
  float sum_m = 0;
  Vec3 at = job.from.position;
  for (const NavLink* link : chosen_) {
    sum_m += glm::distance(at, link->curve.from) + cost_m(link->curve);
    at = link->curve.to;
  }
  return sum_m + glm::distance(at, job.to.position);
}

/// False if none of the chosen links is blocked. What blocks one often blocks its neighbours, so those are
/// closed at once.
bool LinkSearch::close_blocked_links(const Job& job) {
  const std::size_t before = closed_.size();
  const auto is_blocked = [&](const NavLink& link) {
    return std::ranges::any_of(job.obstacles,
                               [&](const Obstacle& obstacle) { return blocks_link(obstacle, link.curve); });
  };
  for (const NavLink* link : chosen_) {
    if (!is_blocked(*link)) continue;
    for (const NavLink& other : job.graph.links_beside(*link)) {
      if (is_blocked(other)) closed_.push_back(job.graph.polygon_of(other));
    }
  }
  return closed_.size() > before;
}

/// If a walk fails, closes what would lead the next search the same way.
PathOutcome LinkSearch::join_by_walks(const Job& job, WalkSearch& walk) {
  path_.corners.clear();
  path_.crossings.clear();
  path_.length_m = cost_m_ = 0;
  for (std::size_t i = 0; i <= chosen_.size(); ++i) {
    const NavLink* next = i < chosen_.size() ? chosen_[i] : nullptr;
    leg_.corners.clear();
    const PathOutcome outcome = walk.run(job.walk, i == 0 ? job.from : chosen_[i - 1]->landing(),
                                         next != nullptr ? next->start() : job.to, leg_);
    if (outcome != PathOutcome::found) {
      closed_.insert(closed_.end(), walk.choke_points().begin(), walk.choke_points().end());
      if (walk.choke_points().empty())
        closed_.push_back(job.graph.polygon_of(next != nullptr ? *next : *chosen_.back()));
      return outcome;
    }
    path_.corners.insert(path_.corners.end(), leg_.corners.begin(), leg_.corners.end());
    path_.length_m += leg_.length_m;
    cost_m_ += leg_.length_m;
    if (next == nullptr) break;
    path_.crossings.push_back({path_.corners.size() - 1, next->curve.kind, next->landing()});
    path_.length_m += next->curve.length_m();
    cost_m_ += cost_m(next->curve);
  }
  return PathOutcome::found;
}

}  // namespace packraid::world
