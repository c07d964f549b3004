#include "sim/world/internal/obstacle.hpp"

#include <algorithm>
#include <numbers>

#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

constexpr float berth_m = 0.05F;
constexpr float zone_half_height_m = 2;

Vec2 quarter_turn(Vec2 v) { return {-v.y, v.x}; }

}  // namespace

Obstacle::Obstacle(const PlacedCover& placed, const AgentSize& size)
    : centre_(placed.cover.position),
      low_(centre_.y - size.height_m),
      high_(centre_.y + placed.cover.size.y - 0.02F),  // Not the floor that its top touches.
      sides_(4) {
  Vec2 normal = placed.x_axis;
  for (int side = 0; side < sides_; ++side, normal = quarter_turn(normal)) {
    normals_[side] = normal;
    offsets_[side] = (side % 2 == 0 ? placed.cover.size.x : placed.cover.size.z) / 2 + size.radius_m;
  }
}

Obstacle::Obstacle(const Zone& zone)
    : centre_(zone.centre),
      low_(centre_.y - zone_half_height_m),
      high_(centre_.y + zone_half_height_m),
      sides_(8) {
  normals_ = {Vec2(1, 0), Vec2(std::numbers::sqrt2_v<float> / 2)};
  for (int side = 2; side < sides_; ++side) normals_[side] = quarter_turn(normals_[side - 2]);
  offsets_.fill(zone.radius_m);
}

std::optional<Obstacle::Crossing> Obstacle::crossing(Vec3 from, Vec3 to) const {
  // Four sides at a time and with no branches, since which sides a line crosses follows no pattern.
  constexpr int lanes = 4;
  const Vec2 a = flat(from - centre_);
  const Vec2 b = flat(to - centre_);
  Entry first{-1, {}};
  float last = 1;
  for (int base = 0; base < sides_; base += lanes) {
    std::array<float, lanes> enters;
    std::array<float, lanes> leaves;
    for (int i = 0; i < lanes; ++i) {
      const float start = glm::dot(normals_[base + i], a) - offsets_[base + i];
      const float end = glm::dot(normals_[base + i], b) - offsets_[base + i];
      const float met = start / (start - end);
      const float inside_from = end >= 0 ? 1 : met;
      const float inside_until = end >= 0 ? met : 1;
      enters[i] = start >= 0 ? inside_from : -1;
      leaves[i] = start >= 0 ? 1 : inside_until;
    }
    int latest = 0;
    for (int i = 0; i < lanes; ++i) {
      latest = enters[i] > enters[latest] ? i : latest;
      last = std::min(last, leaves[i]);
    }
    if (enters[latest] > first.fraction) first = {enters[latest], normals_[base + latest]};
  }
  first.fraction = std::max(first.fraction, 0.0F);
  if (first.fraction >= last) return {};
  return Crossing{first, last};
}

std::optional<Obstacle::Entry> Obstacle::entry(Vec3 from, Vec3 to) const {
  const std::optional<Crossing> cross = crossing(from, to);
  if (!cross || !spans(glm::mix(from.y, to.y, cross->in.fraction), glm::mix(from.y, to.y, cross->out)))
    return {};
  return cross->in;
}

bool Obstacle::blocks(const Surface& surface, const NavPoint& from, Vec3 to) const {
  const std::optional<Crossing> cross = crossing(from.position, to);
  if (!cross) return false;
  if (spans(from.position.y, from.position.y) && spans(to.y, to.y)) return true;
  const auto height_at = [&](float fraction) {
    const Vec3 on_line = glm::mix(from.position, to, fraction);
    return surface.height_ahead(from, on_line).value_or(on_line.y);
  };
  return spans(height_at(cross->in.fraction), height_at(cross->out));
}

bool Obstacle::contains(Vec3 point) const { return entry(point, point).has_value(); }

void Obstacle::shrink_to_release(Vec3 point) {
  if (!contains(point)) return;
  int nearest = 0;
  for (int side = 1; side < sides_; ++side) {
    if (outside(side, point) > outside(nearest, point)) nearest = side;
  }
  offsets_[nearest] = glm::dot(normals_[nearest], flat(point - centre_));
}

Vec3 Obstacle::corner(int side) const {
  const int next = (side + 1) % sides_;
  const Vec2 a = normals_[side];
  const Vec2 b = normals_[next];
  const Vec2 meet =
      (quarter_turn(a) * (offsets_[next] + berth_m) - quarter_turn(b) * (offsets_[side] + berth_m)) /
      cross(a, b);
  return centre_ + Vec3(meet.x, 0, meet.y);
}

Vec3 Obstacle::exit(int side, Vec3 point) const {
  const Vec2 push = normals_[side] * (berth_m - outside(side, point));
  return point + Vec3(push.x, 0, push.y);
}

Bounds Obstacle::bounds() const {
  Bounds all{{centre_.x, low_, centre_.z}, {centre_.x, high_, centre_.z}};
  for (int side = 0; side < sides_; ++side) all = merged(all, {corner(side), corner(side)});
  return all;
}

std::optional<float> ray_into(const PlacedCover& placed, Vec3 from, Vec3 direction, float range) {
  const auto to_box = [&](Vec3 v) {
    return Vec3(glm::dot(flat(v), placed.x_axis), v.y, cross(placed.x_axis, flat(v)));
  };
  const Vec3 half = placed.cover.size / 2.0F;
  const Vec3 start = to_box(from - placed.cover.position) - Vec3(0, half.y, 0);
  const Vec3 along = to_box(direction);
  float first = 0;
  float last = range;
  for (int axis = 0; axis < 3; ++axis) {
    if (along[axis] == 0) {
      if (std::abs(start[axis]) > half[axis]) return {};
      continue;
    }
    const float near = (-half[axis] - start[axis]) / along[axis];
    const float far = (half[axis] - start[axis]) / along[axis];
    first = std::max(first, std::min(near, far));
    last = std::min(last, std::max(near, far));
    if (first > last) return {};
  }
  return first;
}

}  // namespace packraid::world
