#include "content/levels/doorways.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

using world::Cover;

constexpr float max_doorway_m = 8;
constexpr float min_doorway_m = 0.3F;
constexpr float fitted_thickness_m = 0.2F;
constexpr float height_without_lintel_m = 2.4F;
constexpr float max_unnoticed_gap_m = 0.1F;
/// A wall that is further from a door than this is not its doorway.
constexpr float max_gap_m = 2;
/// How far in front of a door, or behind it, its wall may be.
constexpr float wall_offset_m = 0.3F;
constexpr Vec3 upward{0, 1, 0};

Vec3 width_axis(const Cover& box) {
  const Vec2 x = world::x_axis_of(box);
  return {x.x, 0, x.y};
}

Vec3 thickness_axis(const Cover& box) { return glm::cross(width_axis(box), upward); }

/// How far the opening goes from a point of a door, along a way in its plane. A ray alone would slip past a
/// wall with no thickness, so this also looks through the plane at every step.
std::optional<float> opening_along(const Solids& solids, const Cover& box, Vec3 from, Vec3 way,
                                   float limit_m) {
  constexpr float step_m = 0.02F;
  const std::optional<float> wall = solids.terrain().ray_distance(from, way, limit_m);
  const Vec3 through = thickness_axis(box) * (box.size.z / 2 + wall_offset_m);
  for (int steps = 0; steps * step_m < wall.value_or(limit_m); ++steps) {
    const Vec3 at = from + way * (steps * step_m);
    if (!solids.terrain().line_of_sight(at - through, at + through)) return steps * step_m;
  }
  return wall;
}

/// A door at this point and yaw that reaches from wall to wall.
std::optional<Cover> filling(const Solids& solids, Vec3 floor, float yaw_rad) {
  Cover box{floor, {0, 0, fitted_thickness_m}, yaw_rad};
  const Vec3 way = width_axis(box);
  const auto ahead = opening_along(solids, box, floor + upward, way, max_doorway_m);
  const auto behind = opening_along(solids, box, floor + upward, -way, max_doorway_m);
  if (!ahead || !behind) return std::nullopt;
  box.size.x = *ahead + *behind;
  if (box.size.x < min_doorway_m || box.size.x > max_doorway_m) return std::nullopt;
  box.position += way * ((*ahead - *behind) / 2);
  const auto lintel = opening_along(solids, box, box.position + upward, upward, max_doorway_m - 1);
  box.size.y = lintel ? 1 + *lintel : height_without_lintel_m;
  return box;
}

/// The same, also from the jamb, where a door's hinge and so its origin often is.
std::optional<Cover> filling_near(const Solids& solids, Vec3 floor, float yaw_rad) {
  for (const float along_m : {0.0F, max_unnoticed_gap_m, -max_unnoticed_gap_m}) {
    if (auto box = filling(solids, floor + width_axis({.yaw_rad = yaw_rad}) * along_m, yaw_rad)) return box;
  }
  return std::nullopt;
}

bool is_near_box(const Cover& box, Vec3 point) {
  const Vec3 offset = point - box.position;
  return std::abs(glm::dot(offset, width_axis(box))) <= box.size.x / 2 + max_unnoticed_gap_m &&
         std::abs(glm::dot(offset, thickness_axis(box))) <= box.size.z / 2 + wall_offset_m && offset.y >= 0 &&
         offset.y <= box.size.y;
}

}  // namespace

std::optional<std::string> fit_door(const Solids& solids, WrittenDoor& written) {
  Cover& box = written.door.box;
  std::optional<Vec3> floor;
  // A threshold is not always modelled.
  for (const float offset : {0.0F, wall_offset_m, -wall_offset_m}) {
    if (!floor) floor = solids.floor_at(box.position + thickness_axis(box) * offset);
  }
  if (!floor) return std::string(no_floor_there);
  if (written.size == DoorSize::of_mesh) return std::nullopt;
  box.position.y = floor->y;
  if (written.size == DoorSize::written) return std::nullopt;

  const auto as_turned = filling_near(solids, box.position, box.yaw_rad);
  const auto across = filling_near(solids, box.position, box.yaw_rad + std::numbers::pi_v<float> / 2);
  if (!as_turned && !across) {
    return fmt::format("it has no `size`, and stands in no open doorway of up to {} m that it could fill",
                       max_doorway_m);
  }
  box = !across || (as_turned && as_turned->size.x <= across->size.x) ? *as_turned : *across;
  return std::nullopt;
}

std::optional<std::string> gap_around(const Solids& solids, std::span<const world::Door> doors,
                                      std::size_t index) {
  const Cover& box = doors[index].box;
  const Vec3 middle = box.position + upward * (box.size.y / 2);
  const auto gap_toward = [&](Vec3 way, float half_m) -> std::optional<float> {
    const auto meets_it = [&](const world::Door& other) {
      return &other != &doors[index] && is_near_box(other.box, middle + way * half_m);
    };
    if (std::ranges::any_of(doors, meets_it)) return 0;
    const auto opening = opening_along(solids, box, middle, way, half_m + max_gap_m);
    return opening ? std::optional(*opening - half_m) : std::nullopt;
  };
  if (opening_along(solids, box, middle, upward, 0.01F))
    return "something solid is in the doorway, so nobody can pass even while this door is open";
  const auto ahead = gap_toward(width_axis(box), box.size.x / 2);
  const auto behind = gap_toward(-width_axis(box), box.size.x / 2);
  if (!ahead || !behind) {
    return fmt::format(
        "this door stands in no doorway: there is no wall within {} m of {}; check its place, "
        "size and yaw",
        max_gap_m, ahead || behind ? "one side" : "either side");
  }
  if (const float gap = std::max(*ahead, *behind); gap > max_unnoticed_gap_m)
    return fmt::format("this door leaves a gap of {:.2f} m at its side", gap);
  if (const auto gap = gap_toward(upward, box.size.y / 2); gap > max_unnoticed_gap_m)
    return fmt::format("this door leaves a gap of {:.2f} m above it", *gap);
  return std::nullopt;
}

}  // namespace packraid::content
