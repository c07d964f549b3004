#include "sim/world/internal/curve_fitting.hpp"

#include <algorithm>

namespace packraid::world {
namespace {

/// So that a ledge of exactly an agent's limit is within it.
constexpr float limit_tolerance_m = 0.03F;
constexpr float edge_probe_m = 0.15F;
/// How far a fall carries sideways, for each root of a metre fallen: a third of what a run would.
constexpr float drift_per_root_m = 0.5F;
constexpr float arc_height_share = 0.15F;
/// Of the feet over the higher floor, in a leap that is as low as can be.
constexpr float min_lift_m = 0.1F;
constexpr float vault_step_m = 0.4F;
constexpr float max_written_vault_m = 3;
/// A player's `leap_height_m` leaves a margin, so it really goes up to this much higher.
constexpr float jump_margin_m = 0.1F;
/// The controller comes to rest on anything that the rim of a body touches on its way down.
constexpr float player_berth_m = 0.06F;

Vec3 ahead_of(Vec3 point, Vec2 heading, float distance_m) {
  return point + Vec3(heading.x, 0, heading.y) * distance_m;
}

/// Straight up, across, and straight down.
LinkCurve vault(Vec3 from, Vec3 to, float top_y) { return {LinkKind::leap, from, to, top_y}; }

}  // namespace

CurveFitter::CurveFitter(const Geometry& geometry, Agent agent)
    : scene_(*geometry.sight),
      size_(geometry.agents[agent]),
      cell_m_(geometry.cell_size_m),
      max_edge_m_(size_.radius_m + 3 * cell_m_ + 0.3F),
      jumps_(!size_.takes_level_links),
      sweep_(scene_, size_) {}

float CurveFitter::max_distance_m() const {
  const float drop_m = size_.drop_m > 0 ? max_edge_m_ + size_.radius_m + max_drift_m(size_.drop_m) : 0;
  return std::max(size_.leap_m, drop_m);
}

float CurveFitter::max_rise_m() const {
  return size_.leap_m > 0 ? std::max(size_.leap_height_m, size_.climb_m) : -min_fall_m();
}

float CurveFitter::max_fall_m() const { return std::max(size_.drop_m, max_rise_m()); }
float CurveFitter::min_fall_m() const { return std::max(0.75F * size_.climb_m, 0.1F); }

float CurveFitter::max_drift_m(float fall_m) const {
  // The length of a player's jump is all that tells its speed.
  const float rate = jumps_ ? std::min(drift_per_root_m, size_.leap_m / 6) : drift_per_root_m;
  return 2 * cell_m_ + 0.2F + rate * std::sqrt(fall_m);
}

bool CurveFitter::faces_wall(Vec3 from, Vec2 heading) const {
  // One of these rays goes through any opening that the body does.
  const float trunk_m = 0.95F * (size_.height_m - sweep_.knee_m());
  const float highest_m = std::max(trunk_m, max_rise_m() + min_lift_m);
  for (int ray = 0; ray * trunk_m < highest_m; ++ray) {
    const Vec3 eye = from + Vec3(0, sweep_.knee_m() + std::min((ray + 1) * trunk_m, highest_m), 0);
    if (!scene_.blocks(eye, ahead_of(eye, heading, size_.radius_m + 2 * cell_m_ + 0.2F))) return false;
  }
  return true;
}

std::optional<float> CurveFitter::floor_under(Vec3 point) const {
  const Vec3 knee = point + Vec3(0, sweep_.knee_m(), 0);
  const std::optional<float> down = scene_.distance(knee, {0, -1, 0}, 2 * sweep_.knee_m() + cell_m_);
  return down ? std::optional(knee.y - *down) : std::nullopt;
}

std::optional<float> CurveFitter::run_off_m(Vec3 from, Vec2 heading) const {
  if (size_.drop_m == 0) return {};
  for (int probe = 0; size_.radius_m + probe * edge_probe_m <= max_edge_m_; ++probe) {
    const float edge_m = size_.radius_m + probe * edge_probe_m;
    const Vec3 at = ahead_of(from, heading, edge_m);
    if (!scene_.blocks(at + Vec3(0, size_.height_m, 0), at - Vec3(0, min_fall_m(), 0)))
      return edge_m + size_.radius_m;
  }
  return {};
}

std::optional<LinkCurve> CurveFitter::drop_or_leap(Vec3 from, Vec3 to, std::optional<float> run_off_m) {
  const float distance_m = flat_distance(from, to);
  const bool may_drop = run_off_m && distance_m >= *run_off_m && from.y - to.y > min_fall_m() &&
                        distance_m <= *run_off_m + max_drift_m(from.y - to.y);
  if (!may_drop && distance_m > size_.leap_m) return {};
  const std::optional<float> from_floor_y = floor_under(from);
  const std::optional<float> to_floor_y = floor_under(to);
  if (!from_floor_y || !to_floor_y) return {};
  const Ends ends{from, to, *from_floor_y, *to_floor_y};

  if (may_drop && -ends.rise_m() <= size_.drop_m + limit_tolerance_m) {
    if (const std::optional<LinkCurve> curve = drop(from, to, *run_off_m)) return curve;
  }
  if (distance_m > size_.leap_m || ends.rise_m() > max_rise_m() + limit_tolerance_m ||
      -ends.rise_m() > max_fall_m() + limit_tolerance_m)
    return {};
  return jumps_ ? jump(ends) : leap(ends, ends.from_floor_y + size_.leap_height_m);
}

std::optional<LinkCurve> CurveFitter::written(LinkKind kind, Vec3 from, Vec3 to) {
  const Ends ends{from, to, from.y, to.y};
  if (kind == LinkKind::ladder) {
    const LinkCurve curve{kind, from, to, ends.higher_y()};
    return sweep_.is_clear(curve) ? std::optional(curve) : std::nullopt;
  }
  if (kind == LinkKind::drop && to.y < from.y && ends.distance_m() > 0) {
    const float whole_m = ends.distance_m();
    for (const float level_m : {run_off_m(from, flat(to - from) / whole_m).value_or(whole_m), whole_m}) {
      if (const std::optional<LinkCurve> curve = drop(from, to, std::min(level_m, whole_m))) return curve;
    }
  }
  std::optional<LinkCurve> curve = leap(ends, ends.higher_y() + max_written_vault_m);
  if (curve) curve->kind = kind;
  return curve;
}

std::optional<LinkCurve> CurveFitter::drop(Vec3 from, Vec3 to, float run_off_m) {
  const LinkCurve curve{LinkKind::drop, from, to, from.y, 0, 1 - run_off_m / flat_distance(from, to)};
  // A player may be over the landing before it has fallen far.
  const ExtraRoom room = jumps_ ? ExtraRoom{player_berth_m, from.y + size_.height_m} : ExtraRoom{};
  return sweep_.is_clear(curve, room) ? std::optional(curve) : std::nullopt;
}

std::optional<LinkCurve> CurveFitter::leap(const Ends& ends, float max_top_y) {
  const float lowest_top_y = ends.higher_y() + min_lift_m;
  const float arc_top_y = std::min(lowest_top_y + arc_height_share * ends.distance_m(),
                                   std::max(max_top_y, lowest_top_y + 2 * min_lift_m));
  if (const LinkCurve arc = arc_between(ends.from, ends.to, arc_top_y); sweep_.is_clear(arc)) return arc;
  // Onto a ledge from right under it, below a low ceiling, through a window or over a railing.
  for (int step = 0;; ++step) {
    const float top_y = std::max(lowest_top_y, std::min(lowest_top_y + step * vault_step_m, max_top_y));
    if (const LinkCurve curve = vault(ends.from, ends.to, top_y); sweep_.is_clear(curve)) return curve;
    if (top_y >= max_top_y) return {};
  }
}

/// A player jumps as it sets off, always to the same height, and goes on at one speed until it is over the
/// landing. `leap_m` is how far that takes it on level ground. At the top it can still take a step up.
std::optional<LinkCurve> CurveFitter::jump(const Ends& ends) {
  const float jump_m = size_.leap_height_m - size_.climb_m;
  if (jump_m <= 0) return {};
  const float apex_y = ends.from_floor_y + jump_m;
  const float highest_y = ends.from_floor_y + size_.leap_height_m;
  const float to_apex_m = size_.leap_m / 2;
  const auto is_clear = [&](const LinkCurve& curve) {
    return sweep_.is_clear(
        curve, {player_berth_m, curve.top_y + jump_margin_m + size_.height_m, highest_y + jump_margin_m / 2});
  };
  if (apex_y > ends.higher_y() &&
      ends.distance_m() <= to_apex_m * (1 + std::sqrt(1 - ends.rise_m() / jump_m))) {
    const float rise_share = std::min(1.0F, to_apex_m / ends.distance_m());
    const LinkCurve arc{LinkKind::leap, ends.from, ends.to, apex_y, rise_share, 1 - rise_share};
    if (is_clear(arc)) return arc;
  }
  // A wall may hold the player back until the top of its jump, after which it does not get far.
  if (ends.distance_m() > to_apex_m + size_.radius_m) return {};
  for (const float top_y : {apex_y, highest_y}) {
    const LinkCurve curve = vault(ends.from, ends.to, std::max(top_y, ends.higher_y()));
    if (is_clear(curve)) return curve;
  }
  return {};
}

}  // namespace packraid::world
