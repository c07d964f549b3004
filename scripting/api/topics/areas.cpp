#include <fmt/core.h>

#include <utility>

#include "scripting/api/topics/topics.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::scripting::api {
namespace {

/// Feet on a slope, or on a navmesh that lies a little low, are still inside.
constexpr float depth_below_m = 1;
constexpr float default_height_m = 3;

world::Bounds level_area_bounds(Call& call, const Argument& number) {
  const int wanted = number.whole(1, 15);
  std::optional<world::Bounds> all;
  for (const world::AreaVolume& volume : call.game().terrain().level().areas()) {
    if (volume.area == wanted) all = world::merged(all.value_or(volume.bounds), volume.bounds);
  }
  if (!all) number.refuse(fmt::format("the level has no area {}", wanted));
  return *all;
}

int set_area(Call& call) {
  session::GameArea area{.name = std::string(call[0].text())};
  const Options options(call, 1);
  const Argument at = options["at"];
  const Argument radius = options["radius"];
  const Argument height = options["height"];
  const Argument min = options["min"];
  const Argument max = options["max"];
  const Argument level_area = options["level_area"];
  const bool cylinder = at.given() || radius.given() || height.given();
  const bool box = min.given() || max.given();
  if (int{cylinder} + int{box} + int{level_area.given()} != 1) {
    call.refuse("give one shape: at and radius, or min and max, or level_area");
  }
  if (cylinder) {
    const Vec3 centre = at.point();
    area.radius = radius.metres();
    if (area.radius == 0) radius.must_be("more than 0");
    const float top = height.maybe(&Argument::metres).value_or(default_height_m);
    area.bounds = {centre - Vec3{area.radius, depth_below_m, area.radius},
                   centre + Vec3{area.radius, top, area.radius}};
  } else if (box) {
    const world::Bounds corners{min.point(), max.point()};
    area.bounds = {glm::min(corners.min, corners.max), glm::max(corners.min, corners.max)};
  } else {
    area.bounds = level_area_bounds(call, level_area);
  }
  return call.require(call.game().set_area(std::move(area)));
}

int remove_area(Call& call) {
  call.game().remove_area(call[0].text());
  return 0;
}

int list_in_area(Call& call) {
  const Result<std::span<const EntityId>> inside = call.game().in_area(call[0].text());
  if (!inside) call.refuse(inside.error().message);
  return call.give(*inside);
}

}  // namespace

void describe_areas(Table& api) {
  api.add_to_game({
      {"set_area",
       {{"name", "string"}, {"shape", "Area"}},
       {},
       "Adds an area for `on.enter` and `on.exit`, or moves the one with that name, until the stage ends.",
       set_area,
       50},
      {"remove_area",
       {{"name", "string"}},
       {},
       "Takes an area away, if there is one of that name.",
       remove_area},
      {"in_area",
       {{"name", "string"}},
       {"(Player|Enemy)[]"},
       "Those who have entered the area and not gone out, by id. It must have been set.",
       list_in_area},
  });
  api.records.push_back({"Area",
                         "An upright cylinder, a box, or an area of the level. Feet decide who is in it.",
                         {{"at", "Point?", "The middle of a cylinder's floor. It also reaches 1 m below."},
                          {"radius", "number?", "Of the cylinder."},
                          {"height", "number?", "Of the cylinder. By default 3."},
                          {"min", "Point?", "One corner of a box."},
                          {"max", "Point?", "The opposite corner."},
                          {"level_area", "integer?", "The box around the level's areas of that number."}}});
}

}  // namespace packraid::scripting::api
