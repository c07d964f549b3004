#include "sim/movement/internal/collision.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <tuple>

namespace packraid::movement {
namespace {

/// Corners are whole numbers, so none lies on a plane that is this far from a whole number.
constexpr double half = 0.5;
/// More than a body has round it on most levels, so that the list seldom has to grow.
constexpr std::size_t usual_triangles_near = 1024;

struct Corner {
  double x, y, z;
};

/// A triangle, cut by two planes at most.
struct Polygon {
  Polygon() = default;
  template <std::size_t count>
  explicit Polygon(const std::array<Point, count>& points) {
    for (const auto [x, y, z] : points) add({1.0 * x, 1.0 * y, 1.0 * z});
  }
  void add(Corner corner) { corners[size++] = corner; }
  const Corner& after(std::size_t i) const { return corners[i + 1 == size ? 0 : i + 1]; }

  std::array<Corner, 5> corners;
  std::size_t size = 0;
};

/// The part that is above a height, if `side` is 1, or below it, if -1.
Polygon cut(const Polygon& polygon, double height, double side) {
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size; ++i) {
    const Corner& a = polygon.corners[i];
    const Corner& b = polygon.after(i);
    const bool keeps_a = (a.y - height) * side > 0;
    if (keeps_a) kept.add(a);
    if (keeps_a == ((b.y - height) * side > 0)) continue;
    const double share = (height - a.y) / (b.y - a.y);
    kept.add({a.x + (b.x - a.x) * share, height, a.z + (b.z - a.z) * share});
  }
  return kept;
}

/// Ties go by place, so that the order of triangles does not matter.
bool is_nearer(const Nearest& a, const Nearest& b) {
  return std::tie(a.squared, a.x, a.z) < std::tie(b.squared, b.x, b.z);
}

/// By counting the edges on one side, which also holds for a wall, whose outline is a line.
bool surrounds(const Polygon& polygon, double x, double z) {
  bool inside = false;
  for (std::size_t i = 0; i < polygon.size; ++i) {
    const Corner& a = polygon.corners[i];
    const Corner& b = polygon.after(i);
    if ((a.z > z) != (b.z > z) && x < a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z)) inside = !inside;
  }
  return inside;
}

Nearest nearest_on(const Polygon& polygon, double x, double z) {
  if (surrounds(polygon, x, z)) return {x, z, 0};
  Nearest nearest{.squared = HUGE_VAL};
  for (std::size_t i = 0; i < polygon.size; ++i) {
    const Corner& a = polygon.corners[i];
    const double along_x = polygon.after(i).x - a.x;
    const double along_z = polygon.after(i).z - a.z;
    const double length = along_x * along_x + along_z * along_z;
    const double share =
        length == 0 ? 0 : std::clamp(((x - a.x) * along_x + (z - a.z) * along_z) / length, 0.0, 1.0);
    Nearest point{a.x + along_x * share, a.z + along_z * share};
    point.squared = (x - point.x) * (x - point.x) + (z - point.z) * (z - point.z);
    if (is_nearer(point, nearest)) nearest = point;
  }
  return nearest;
}

/// False if it plainly is not within `radius` of the axis, between two heights.
bool may_touch(const Triangle& t, Point axis, double radius, double low, double high) {
  const auto spans = [&](std::int32_t Point::* along, double from, double to) {
    return std::max({t[0].*along, t[1].*along, t[2].*along}) >= from &&
           std::min({t[0].*along, t[1].*along, t[2].*along}) <= to;
  };
  return spans(&Point::y, low, high) && spans(&Point::x, axis.x - radius, axis.x + radius) &&
         spans(&Point::z, axis.z - radius, axis.z + radius);
}

/// The corners of its base, in turn. Rounding them hides the differences between maths libraries.
std::array<Point, 4> base_of(const Box& box) {
  const double angle = box.yaw * std::numbers::pi / 512;
  const double cosine = rounded(10'000 * std::cos(angle));
  const double sine = rounded(10'000 * std::sin(angle));
  const auto corner = [&](double x, double z) {
    return Point{10 * box.base_cm.x + rounded((x * cosine + z * sine) / 10'000), 10 * box.base_cm.y,
                 10 * box.base_cm.z + rounded((z * cosine - x * sine) / 10'000)};
  };
  const double x = 5.0 * box.size_cm.x;
  const double z = 5.0 * box.size_cm.z;
  return {corner(-x, -z), corner(x, -z), corner(x, z), corner(-x, z)};
}

void add_faces(const Box& box, std::vector<Triangle>& out) {
  const std::array<Point, 4> base = base_of(box);
  std::array<Point, 4> top = base;
  for (Point& corner : top) corner.y += 10 * box.size_cm.y;
  const auto add_quad = [&](Point a, Point b, Point c, Point d) {
    out.push_back({a, b, c});
    out.push_back({a, c, d});
  };
  add_quad(base[0], base[1], base[2], base[3]);
  add_quad(top[0], top[1], top[2], top[3]);
  for (std::size_t i = 0; i < 4; ++i) add_quad(base[i], base[(i + 1) % 4], top[(i + 1) % 4], top[i]);
}

std::vector<Triangle>& borrow_list() {
  thread_local std::vector<Triangle> list;
  list.clear();
  list.reserve(usual_triangles_near);
  return list;
}

}  // namespace

Nearby::Nearby(const Body& body, const Surroundings& around, Point from)
    : body_(body), triangles_(borrow_list()) {
  const std::int32_t reach = rounded(2 * body.radius);
  const std::int32_t rise = rounded(std::max(body.step_height, body.radius)) + 1;
  around.mesh.add_triangles_in({from.x - reach, from.y - rise, from.z - reach},
                               {from.x + reach, from.y + rounded(body.height) + rise, from.z + reach},
                               triangles_);
  for (const Box& box : around.boxes) {
    const std::int32_t extent = reach + 5 * (box.size_cm.x + box.size_cm.z);
    if (std::abs(10 * box.base_cm.x - from.x) > extent || std::abs(10 * box.base_cm.z - from.z) > extent)
      continue;
    // Someone on whom a box has landed can walk out of it.
    const std::optional<double> squared = squared_distance_to(box, body, from);
    if (!squared || *squared >= body.radius * body.radius / 4) add_faces(box, triangles_);
  }
}

std::optional<Nearest> Nearby::wall_at(Point feet) const {
  const double low = feet.y + body_.step_height + half;
  const double high = feet.y + body_.height - half;
  std::optional<Nearest> wall;
  for (const Triangle& triangle : triangles_) {
    if (!may_touch(triangle, feet, body_.radius, low, high)) continue;
    const Nearest point = nearest_on(cut(cut(Polygon(triangle), low, 1), high, -1), feet.x, feet.z);
    if (point.squared < body_.radius * body_.radius && (!wall || is_nearer(point, *wall))) wall = point;
  }
  return wall;
}

Floor Nearby::floor_at(Point feet) const {
  const double highest = feet.y + body_.step_height + half;
  const double lowest = feet.y - body_.step_height - half;
  Floor floor;
  for (const Triangle& triangle : triangles_) {
    if (!may_touch(triangle, feet, body_.radius, -HUGE_VAL, highest)) continue;
    const Polygon polygon(triangle);
    const Corner& a = polygon.corners[0];
    const Corner u{polygon.corners[1].x - a.x, polygon.corners[1].y - a.y, polygon.corners[1].z - a.z};
    const Corner v{polygon.corners[2].x - a.x, polygon.corners[2].y - a.y, polygon.corners[2].z - a.z};
    const Corner normal{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const double allowed = normal.y * body_.max_slope / 1000;
    if (normal.y == 0 || normal.x * normal.x + normal.z * normal.z > allowed * allowed) continue;

    const Nearest point = nearest_on(polygon, feet.x, feet.z);
    if (point.squared >= body_.radius * body_.radius) continue;
    const double height = a.y - (normal.x * (point.x - a.x) + normal.z * (point.z - a.z)) / normal.y;
    if (height > highest) continue;
    const std::int32_t rest = rounded(height - std::sqrt(point.squared) * body_.step_height / body_.radius);
    floor.height = std::max(floor.height.value_or(rest), rest);
    floor.underfoot = floor.underfoot || (point.squared < 1 && height > lowest);
  }
  return floor;
}

std::optional<double> squared_distance_to(const Box& box, const Body& body, Point feet) {
  const double bottom = 10.0 * box.base_cm.y;
  if (bottom >= feet.y + body.height || bottom + 10.0 * box.size_cm.y <= feet.y + body.step_height)
    return std::nullopt;
  return nearest_on(Polygon(base_of(box)), feet.x, feet.z).squared;
}

}  // namespace packraid::movement
