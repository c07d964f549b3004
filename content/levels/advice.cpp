#include "content/levels/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "content/levels/floor_quality.hpp"
#include "content/levels/survey.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

using world::Triangle;

/// Without a sign from its faces, a larger mesh is not worth the time.
constexpr std::size_t max_triangles_in_trial = 300'000;
/// In all the trials of one mesh.
constexpr std::size_t max_triangles_tried = 3 * world::max_triangles;
constexpr float min_sound_floor_m2 = 6;
/// Of the faces that point up, the share that a sound level has as one floor.
constexpr float min_sound_share = 0.05F;
/// How many times better a level must become for a change to be advised.
constexpr float min_gain = 2;

struct Unit {
  double scale;
  std::string_view name;
  /// Of the floor that the level has at a generous size, the share that it must keep in this unit.
  /// Centimetres are so common that they get the benefit of the doubt.
  float min_kept = 0;
};
constexpr Unit same_unit{1, {}};
constexpr Unit centimetre_unit{0.01, "centimetres", 0.35F};
constexpr Unit millimetre_unit{0.001, "millimetres", 0.5F};
constexpr Unit inch_unit{0.0254, "inches", 0.6F};
constexpr Unit generous_unit{0.1, {}};
constexpr Unit hundredfold_unit{100, "a hundred times larger than it is read with"};
constexpr Unit tenfold_unit{10, "ten times larger than it is read with"};

/// Another way to read a mesh, and what came of it.
struct Trial {
  Unit unit = same_unit;
  bool turned = false;
  bool flipped = false;
  FloorQuality floor;
  bool is_sound = false;
  // Of the faces that point up.
  float walkable_share = 0;
  float sound_share = 0;

  bool changes_anything() const { return turned || flipped || unit.scale != 1; }
};

float height_of(std::span<const Triangle> triangles) {
  const world::Bounds bounds = world::bounds_of(triangles);
  return bounds.max.y - bounds.min.y;
}

float area_facing_up(std::span<const Triangle> triangles) {
  double area_m2 = 0;
  for (const Triangle& triangle : triangles) {
    const Vec3 normal = world::area_vector(triangle);
    if (normal.y > 0.69F * glm::length(normal)) area_m2 += normal.y;
  }
  return static_cast<float>(area_m2);
}

class Trials {
 public:
  Trials(std::span<const Triangle> triangles, const world::AgentSize& agent, const Conventions& read_as)
      : triangles_(triangles), walker_{agent.radius_m, agent.height_m, agent.climb_m}, read_as_(read_as) {}

  std::vector<Triangle> changed(const Trial& trial) const {
    const auto place = [&](Vec3 v) {
      const Vec3 turned = read_as_.z_up ? Vec3(v.x, -v.z, v.y) : Vec3(v.x, v.z, -v.y);
      return (trial.turned ? turned : v) * static_cast<float>(trial.unit.scale);
    };
    std::vector<Triangle> triangles;
    triangles.reserve(triangles_.size());
    for (const auto& [a, b, c] : triangles_)
      triangles.push_back({place(a), place(trial.flipped ? c : b), place(trial.flipped ? b : c)});
    return triangles;
  }

  /// Of the ways to turn and wind the mesh in these units, the best. Each must clearly beat the plainer ones
  /// before it, and `best`, which is the first unless it is given.
  Trial best_in(Unit unit, std::optional<Trial> best = {}) {
    if (!best) best = bake({unit}, 0);
    const float depth = height_of(changed({.turned = true}));
    const bool is_flatter_turned = depth < 0.75F * height_of(triangles_);
    const float unchanged_m2 = best->floor.sound_m2;
    for (const auto& [turned, flipped] : {std::pair(false, true), {true, false}, {true, true}}) {
      // Levels are wider than they are tall, so to stand one on end it must gain floor of every kind.
      const bool is_unlikely = turned && !is_flatter_turned;
      if (is_unlikely && flipped) continue;
      const float gain = turned && best->changes_anything() && !best->turned && !flipped ? 1 : min_gain;
      const float merit_m2 = gain * best->floor.merit_m2;
      const float sound_m2 = is_unlikely ? min_gain * unchanged_m2 : 0;
      const Trial trial = bake({unit, turned, flipped}, std::max(merit_m2, sound_m2));
      if (trial.is_sound && trial.floor.merit_m2 > merit_m2 && trial.floor.sound_m2 > sound_m2) best = trial;
    }
    return *best;
  }

  /// The best in the first of these units that gives a sound level, if that is any change.
  std::optional<Trial> cure_among(std::span<const Unit> units) {
    for (const Unit& unit : units) {
      const Trial best = best_in(unit);
      if (!best.is_sound || (unit.min_kept > 0 && is_shrunk_too_far(best))) continue;
      return best.changes_anything() ? std::optional(best) : std::nullopt;
    }
    return std::nullopt;
  }

  /// "so Z is probably up in the file: use `--up z`, or `up = "z"` in the level's TOML"
  std::string wording_of(const Trial& cure) const {
    std::vector<std::string> causes;
    std::vector<std::string> flags;
    std::vector<std::string> keys;
    if (cure.turned) {
      causes.push_back(fmt::format("{} is probably up in the file", read_as_.z_up ? 'Y' : 'Z'));
      flags.push_back(fmt::format("`--up {}`", read_as_.z_up ? 'y' : 'z'));
      keys.push_back(fmt::format("`up = \"{}\"`", read_as_.z_up ? 'y' : 'z'));
    }
    if (cure.unit.scale != 1) {
      causes.push_back(fmt::format("its units are probably {}", cure.unit.name));
      flags.push_back(fmt::format("`--scale {:g}`", read_as_.scale * cure.unit.scale));
      keys.push_back(fmt::format("`scale = {:g}`", read_as_.scale * cure.unit.scale));
    }
    if (cure.flipped) {
      causes.emplace_back("the winding is probably reversed");
      flags.emplace_back(read_as_.flip_winding ? "no `--flip-winding`" : "`--flip-winding`");
      keys.push_back(fmt::format("`flip_winding = {}`", !read_as_.flip_winding));
    }
    return fmt::format("{}: use {}, or {} in the level's TOML, which gives a floor of about {:.0f} m²",
                       fmt::join(causes, " and "), fmt::join(flags, " and "), fmt::join(keys, " and "),
                       cure.floor.sound_m2);
  }

 private:
  /// Such a level has some floor left, but has lost the headroom over most, or the passages between its
  /// parts.
  bool is_shrunk_too_far(const Trial& trial) {
    if (!generous_) generous_ = best_in(generous_unit);
    return trial.walkable_share < trial.unit.min_kept * generous_->walkable_share ||
           trial.sound_share < trial.unit.min_kept / 2 * generous_->sound_share;
  }

  /// It is not baked if it could not have more floor than `to_beat_m2`.
  Trial bake(Trial trial, float to_beat_m2) {
    world::LevelSource source{.triangles = changed(trial)};
    const float upward_m2 = area_facing_up(source.triangles);
    if (upward_m2 <= std::max(to_beat_m2, min_sound_floor_m2)) return trial;
    if (triangles_tried_ += triangles_.size(); triangles_tried_ > max_triangles_tried) return trial;
    const float width = world::width_of(world::bounds_of(source.triangles));
    source.cell_size_m = std::clamp(width / 500, trial.unit.scale == 1 ? 0.2F : 0.1F, 8.0F);
    const auto baked = world::Level::bake(std::move(source), {&walker_, 1});
    if (!baked) return trial;
    trial.floor = judge_floor(*baked, 0);
    for (const float area_m2 : (*baked)->island_areas_m2(0)) trial.walkable_share += area_m2 / upward_m2;
    trial.sound_share = trial.floor.sound_m2 / upward_m2;
    trial.is_sound = trial.floor.sound_m2 >= min_sound_floor_m2 && trial.sound_share >= min_sound_share;
    return trial;
  }

  std::span<const Triangle> triangles_;
  world::AgentSize walker_;
  Conventions read_as_;
  std::size_t triangles_tried_ = 0;
  std::optional<Trial> generous_;
};

/// The likeliest first.
std::vector<Unit> units_to_try(std::span<const Triangle> triangles) {
  const float width = world::width_of(world::bounds_of(triangles));
  if (width < 10) return {hundredfold_unit, tenfold_unit};
  // In centimetres it would still be 300 m across and 40 m tall.
  if (width > 30'000 && height_of(triangles) > 4000) return {millimetre_unit, centimetre_unit};
  return {centimetre_unit, inch_unit};
}

}  // namespace

std::optional<Advice> advise_by_faces(std::span<const Triangle> triangles, const world::AgentSize& agent,
                                      const Conventions& read_as, bool trust_scale) {
  Trials trials(triangles, agent, read_as);
  const std::optional<Suspicion> up = suspect_up_axis(triangles);
  // On its side, a level's winding and height say nothing.
  const std::optional<Suspicion> winding = up ? std::nullopt : suspect_winding(triangles);
  const std::vector<Triangle> upright = up ? trials.changed({.turned = true}) : std::vector<Triangle>();
  const std::span<const Triangle> measured = up ? std::span(upright) : triangles;
  const std::optional<Suspicion> scale = trust_scale ? std::nullopt : suspect_units(measured);
  if (!up && !winding && !scale) return std::nullopt;

  std::vector<Unit> units = scale ? units_to_try(measured) : std::vector<Unit>();
  if (up || winding) units.push_back(same_unit);
  const std::optional<Trial> cure = trials.cure_among(units);
  if (!cure) return std::nullopt;

  const Suspicion* const signs[] = {up && cure->turned ? &*up : nullptr,
                                    winding && cure->flipped ? &*winding : nullptr,
                                    scale && cure->unit.scale != 1 ? &*scale : nullptr};
  const auto is_strong = [&](int index) { return signs[index] != nullptr && signs[index]->strong; };
  const auto* const first =
      std::ranges::find_if(signs, [](const Suspicion* sign) { return sign != nullptr; });
  return Advice{
      fmt::format("{}, so {}", first != std::end(signs) ? (*first)->evidence : "little of it is floor",
                  trials.wording_of(*cure)),
      {is_strong(0), is_strong(1), is_strong(2) && !up}};
}

std::optional<Advice> advise_by_floor(const std::shared_ptr<const world::Level>& level, world::Agent agent,
                                      const Conventions& read_as) {
  if (level->triangles().size() > max_triangles_in_trial) return std::nullopt;
  double surface_m2 = 0;
  for (const Triangle& triangle : level->triangles()) surface_m2 += glm::length(world::area_vector(triangle));
  const FloorQuality now = judge_floor(level, agent);
  if (now.sound_m2 > surface_m2 / 10 && now.merit_m2 > surface_m2 / 40 && !now.is_lid) return std::nullopt;

  Trials trials(level->triangles(), level->agents()[agent], read_as);
  const Trial best = trials.best_in(same_unit, Trial{.floor = now});
  if (!best.changes_anything()) return std::nullopt;
  const std::string evidence =
      now.sound_m2 < best.floor.sound_m2 && !now.is_lid
          ? fmt::format("the largest floor is only {:.0f} m²", now.sound_m2)
          : "the largest floor looks like the bare outside or the empty inside of a solid";
  return Advice{fmt::format("{}, so {}", evidence, trials.wording_of(best))};
}

std::optional<Advice> advise_without_floor(std::span<const Triangle> triangles, const world::AgentSize& agent,
                                           const Conventions& read_as) {
  Trials trials(triangles, agent, read_as);
  const std::vector<Unit> units{same_unit, tenfold_unit, hundredfold_unit};
  const std::optional<Trial> cure = trials.cure_among(units);
  return cure ? std::optional(Advice{trials.wording_of(*cure)}) : std::nullopt;
}

}  // namespace packraid::content
