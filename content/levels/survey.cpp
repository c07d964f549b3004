#include "content/levels/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

using world::Bounds;
using world::Triangle;

constexpr float stray_gap_m = 100;
constexpr float longest_town_wall_m = 200;

/// Triangles with no wide gap between them along one axis.
struct Group {
  float low = 0;
  float high = 0;
  double count = 0;
  double area_m2 = 0;

  /// Neither one vast triangle nor a small ornament of many outweighs a room.
  double weight() const { return count * std::sqrt(std::min(area_m2, 1e4)); }
};

double area_of(const Triangle& t) {
  return glm::length(glm::cross(glm::dvec3(t.b) - glm::dvec3(t.a), glm::dvec3(t.c) - glm::dvec3(t.a))) / 2;
}

std::vector<Group> groups_along(int axis, std::span<const Triangle> triangles) {
  std::vector<Group> each;
  each.reserve(triangles.size());
  for (const Triangle& triangle : triangles) {
    const Bounds bounds = world::bounds_of(triangle);
    each.push_back({bounds.min[axis], bounds.max[axis], 1, area_of(triangle)});
  }
  std::ranges::sort(each, {}, &Group::low);
  std::vector<Group> groups;
  for (const Group& next : each) {
    if (groups.empty() || next.low > groups.back().high + stray_gap_m)
      groups.push_back({next.low, next.high});
    Group& group = groups.back();
    group = {group.low, std::max(group.high, next.high), group.count + 1, group.area_m2 + next.area_m2};
  }
  return groups;
}

template <class Test>
void move_out(std::vector<Triangle>& triangles, std::vector<Triangle>& removed, Test is_stray) {
  std::ranges::copy_if(triangles, std::back_inserter(removed), is_stray);
  std::erase_if(triangles, is_stray);
}

bool is_wall(const Triangle& triangle) {
  const Vec3 normal = world::area_vector(triangle);
  return std::abs(normal.y) < 0.5F * glm::length(normal);
}

float percentile(std::vector<float>& values, double fraction) {
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(fraction * (values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

/// The area that faces along each axis, and against it.
struct Facings {
  glm::dvec3 along{};
  glm::dvec3 against{};
};

Facings facings_of(std::span<const Triangle> triangles) {
  Facings facings;
  for (const Triangle& triangle : triangles) {
    const glm::dvec3 normal = world::area_vector(triangle);
    facings.along += glm::max(normal, 0.0);
    facings.against += glm::max(-normal, 0.0);
  }
  return facings;
}

}  // namespace

std::vector<Triangle> remove_strays(std::vector<Triangle>& triangles) {
  std::vector<Triangle> removed;
  const auto beyond_limit = [](const Triangle& triangle) {
    const Bounds bounds = world::bounds_of(triangle);
    const Vec3 farthest = glm::max(-bounds.min, bounds.max);
    return std::max({farthest.x, farthest.y, farthest.z}) > world::farthest_coordinate_m;
  };
  if (std::ranges::count_if(triangles, beyond_limit) * 10 < std::ssize(triangles))
    move_out(triangles, removed, beyond_limit);

  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<Group> groups = groups_along(axis, triangles);
    const Group main = std::ranges::max(groups, {}, &Group::weight);
    move_out(triangles, removed, [&](const Triangle& triangle) {
      const Group& group = *std::ranges::lower_bound(groups, triangle.a[axis], {}, &Group::high);
      return group.area_m2 < main.area_m2 / 20 || (group.count <= 2 && group.weight() < main.weight());
    });
  }
  return removed;
}

Bounds built_up_part(std::span<const Triangle> triangles) {
  Bounds part = world::bounds_of(triangles);
  std::vector<float> along[3];
  for (const Triangle& triangle : triangles) {
    if (!is_wall(triangle) || world::width_of(world::bounds_of(triangle)) > longest_town_wall_m) continue;
    for (int axis = 0; axis < 3; ++axis) along[axis].push_back(world::centre_of(triangle)[axis]);
  }
  if (along[0].empty()) return part;
  for (const int axis : {0, 2}) {
    // Outliers are told from the edge of town as in a box plot.
    const float low = percentile(along[axis], 0.15);
    const float high = percentile(along[axis], 0.85);
    const float fence = std::max(high - low, 30.0F);
    std::erase_if(along[axis], [&](float at) { return at < low - fence || at > high + fence; });
    part.min[axis] = std::ranges::min(along[axis]);
    part.max[axis] = std::ranges::max(along[axis]);
  }
  return part;
}

std::optional<Suspicion> suspect_up_axis(std::span<const Triangle> triangles) {
  const Facings facings = facings_of(triangles);
  const glm::dvec3 area = facings.along + facings.against;
  const Bounds bounds = world::bounds_of(triangles);
  const Vec3 size = bounds.max - bounds.min;
  // A level is wider than it is tall, and mostly floor and ceiling. Of a level on its side, only the floor's
  // area is sure to be left over when opposite faces cancel.
  const glm::dvec3 net = glm::abs(facings.along - facings.against);
  const bool flat_on_z = area.z > 1.5 * std::max(area.x, area.y) || net.z > std::max(4 * net.y, area.z / 5);
  if (!flat_on_z || size.z > 0.75F * std::min(size.x, size.y)) return {};
  return Suspicion{
      fmt::format("the level seems to lie on its side ({:.0f} m tall, {:.0f} m deep)", size.y, size.z), true};
}

std::optional<Suspicion> suspect_winding(std::span<const Triangle> triangles) {
  const Facings facings = facings_of(triangles);
  if (facings.against.y <= 1.5 * facings.along.y) return {};
  return Suspicion{
      fmt::format("{:.0f} m² of faces point down and only {:.0f} m² up", facings.against.y, facings.along.y),
      facings.against.y > 3 * facings.along.y};
}

std::optional<Suspicion> suspect_units(std::span<const Triangle> triangles) {
  const Bounds bounds = world::bounds_of(triangles);
  const float width = world::width_of(bounds);
  if (width < 2) return Suspicion{fmt::format("the level is only {:.2g} m across", width)};
  std::vector<float> wall_sizes;
  for (const Triangle& triangle : triangles) {
    const Bounds wall = world::bounds_of(triangle);
    if (is_wall(triangle)) wall_sizes.push_back(glm::distance(wall.min, wall.max));
  }
  const float height = bounds.max.y - bounds.min.y;
  const bool giant = wall_sizes.empty() ? width > 2500
                                        : height >= 95 && width >= 200 &&
                                              percentile(wall_sizes, 0.5) > (height >= 400 ? 20 : 80);
  if (!giant) return {};
  return Suspicion{fmt::format("the level is {:.0f} m across and {:.0f} m tall", width, height),
                   !wall_sizes.empty() && width > world::widest_level_m};
}

}  // namespace packraid::content
