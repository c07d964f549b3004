#include "content/levels/load.hpp"

#include <algorithm>

#include "content/levels/level_file.hpp"
#include "content/levels/mesh.hpp"
#include "content/levels/placement.hpp"
#include "content/levels/reach.hpp"
#include "content/levels/survey.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/world/shapes.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {
namespace {

using world::Triangle;
using SharedLevel = std::shared_ptr<const world::Level>;

constexpr float coarse_cell_m = 0.35F;

class Loader {
 public:
  Loader(LevelFile file, Problems& problems) : file_(std::move(file)), problems_(problems) {}

  /// Errors about single markers go straight to the problems.
  Result<SharedLevel> load(std::span<const world::AgentSize> agents) {
    Mesh mesh = TRY(read_mesh(file_.mesh, file_.use_node_names));
    triangles() = std::move(mesh.triangles);
    for (std::string& warning : mesh.warnings) warn(std::move(warning));
    TRY(convert(mesh));
    if (!file_.source.bounds) leave_out_strays();
    const bool z_up = file_.up.value_or(mesh.up) == UpAxis::z;
    TRY(check_conventions(z_up));
    if (!file_.source.bounds) crop_if_too_wide();

    SharedLevel level = TRY(bake(agents));
    if (likely_causes_.empty() && !(file_.up && file_.flip_winding)) {
      if (const auto suspicion = suspect_by_trial(*level, narrowest_agent(*level), z_up))
        warn(suspicion->message);
    }
    level = level->with_markers(markers_on_floor(level));
    if (!is_map_of_places(level->markers())) level = level->with_markers(place_missing_markers(level));
    return level;
  }

  void warn_of_stranded(const SharedLevel& level) const {
    for (const auto& [kind, index, message] : stranded_markers(level)) {
      const std::vector<Place>& written = file_.marker_places[kind];
      // Markers that were placed automatically are stranded together or not at all.
      if (index < written.size())
        problems_.warn(written[index], message);
      else if (index == 0)
        problems_.warn({file_.mesh_place.file, 0, std::string(marker_keys[kind])}, message);
    }
  }

 private:
  std::vector<Triangle>& triangles() { return file_.source.triangles; }
  void warn(std::string message) const { problems_.warn(file_.mesh_place, std::move(message)); }

  static bool is_map_of_places(const world::Markers& markers) {
    return !markers.places.empty() && markers.player_spawns.empty() && markers.pack_spawns.empty();
  }

  Status drop_non_finite() {
    const auto broken = std::erase_if(
        triangles(), [](const Triangle& t) { return !is_finite(t.a) || !is_finite(t.b) || !is_finite(t.c); });
    if (triangles().empty())
      return fail("BAD_MESH", "every triangle has a coordinate that is NaN or infinite");
    if (broken > 0)
      warn(fmt::format("left out {} triangle(s) with a coordinate that is NaN or infinite", broken));
    return {};
  }

  /// To metres, Y up and anticlockwise floors.
  Status convert(const Mesh& mesh) {
    TRY(drop_non_finite());
    const double own_scale = file_.scale.value_or(1);
    double scale = own_scale * mesh.metres_per_unit;
    const bool z_up = file_.up.value_or(mesh.up) == UpAxis::z;
    // Converters write FBX's default of centimetres whatever their numbers mean.
    const world::Bounds bounds = world::bounds_of(triangles());
    const glm::dvec3 size = glm::dvec3(bounds.max - bounds.min) * scale;
    const double longest = std::max({size.x, size.y, size.z});
    const double height = z_up ? size.z : size.y;
    if (mesh.metres_per_unit < 1 &&
        (longest < 2.5 || (longest < 42 && height > 0 && height < longest / 150) ||
         (longest < 8 && height < 0.8))) {
      warn(
          fmt::format("in the units that the file declares the level would be {:.2g} m across and {:.2g} m "
                      "tall, so they were ignored",
                      longest, height));
      scale = own_scale;
    }
    for (Triangle& triangle : triangles()) {
      for (Vec3* corner : {&triangle.a, &triangle.b, &triangle.c}) {
        *corner = glm::dvec3(z_up ? Vec3(corner->x, corner->z, -corner->y) : *corner) * scale + 0.0;
      }
      if (file_.flip_winding.value_or(false)) std::swap(triangle.b, triangle.c);
    }
    return drop_non_finite();
  }

  void leave_out_strays() {
    const std::vector<Triangle> strays = remove_strays(triangles());
    if (strays.empty()) return;
    const Vec3 at = strays.front().a;
    warn(
        fmt::format("left out {} stray triangle(s) far from the rest, the first at ({:.6g}, {:.6g}, {:.6g}); "
                    "set `bounds` to choose what is baked",
                    strays.size(), at.x, at.y, at.z));
  }

  /// A strong suspicion stops the load, unless the author has made that setting and so knows better.
  Status check_conventions(bool z_up) {
    const std::optional<Suspicion> up = suspect_up_axis(triangles(), z_up);
    // On its side, a level's winding and height say nothing.
    const std::pair<std::optional<Suspicion>, bool> signs[] = {
        {up, file_.up.has_value()},
        {up ? std::nullopt : suspect_winding(triangles()), file_.flip_winding.has_value()},
        {up || file_.scale == 1.0 ? std::nullopt : suspect_units(triangles()),
         file_.scale || file_.source.bounds}};
    for (const auto& [suspicion, overruled] : signs) {
      if (!suspicion) continue;
      if (suspicion->strong && !overruled) return fail("BAD_MESH", "{}", suspicion->message);
      warn(suspicion->message);
      likely_causes_ += "; " + suspicion->message;
    }
    return {};
  }

  void crop_if_too_wide() {
    const world::Bounds all = world::bounds_of(triangles());
    if (world::width_of(all) <= world::widest_level_m) return;
    const Vec3 middle = world::centre_of(built_up_part(triangles()));
    const Vec3 half{1000, world::farthest_coordinate_m, 1000};
    file_.source.bounds = world::shared(all, {middle - half, middle + half});
    warn(
        fmt::format("the mesh is {:.0f} m across, so only the 2 km around x = {:.0f}, z = {:.0f} is baked; "
                    "check `scale`, or set `bounds`",
                    world::width_of(all), middle.x, middle.z));
  }

  Result<SharedLevel> bake(std::span<const world::AgentSize> agents) {
    const bool chose_cell = file_.source.cell_size_m > 0;
    Result<SharedLevel> baked = world::Level::bake(std::move(file_.source), agents);
    if (!baked) return reworded(baked.error(), "{}{}", baked.error().message, likely_causes_);
    const world::Level& level = **baked;
    const world::Agent agent = narrowest_agent(level);
    if (level.island_areas_m2(agent).empty()) {
      return fail("NO_FLOOR", "there is no floor for an agent of radius {} m and height {} m{}",
                  agents[agent].radius_m, agents[agent].height_m,
                  !likely_causes_.empty() ? likely_causes_
                                          : "; the faces' winding may be reversed (`--flip-winding`), Z may "
                                            "be up (`--up z`), or the units may not be metres (`--scale`)");
    }
    if (!chose_cell && level.cell_size_m() > coarse_cell_m) {
      warn(
          fmt::format("the level is so large that it is baked in cells of {:.2f} m, which may close narrow "
                      "doors; set `bounds` or `cell_size`",
                      level.cell_size_m()));
    }
    return baked;
  }

  world::Markers markers_on_floor(const SharedLevel& level) const {
    const world::Terrain terrain(level);
    const world::Agent agent = narrowest_agent(*level);
    world::Markers markers = level->markers();
    for (std::size_t kind = 0; kind < marker_keys.size(); ++kind) {
      for (std::size_t index = 0; world::Marker & marker : markers.*world::marker_lists[kind]) {
        if (const auto floor = terrain.project(agent, marker.position)) {
          marker.position = floor->position;
        } else {
          problems_.error(file_.marker_places[kind][index],
                          "there is no floor within 2 m of this point; positions are in metres, with Y up, "
                          "after `scale`");
        }
        ++index;
      }
    }
    return markers;
  }

  LevelFile file_;
  Problems& problems_;
  std::string likely_causes_;
};

}  // namespace

SharedLevel load_level(const std::filesystem::path& path, std::span<const world::AgentSize> agents,
                       Problems& problems, const LevelOverrides& overrides) {
  const int errors_before = problems.error_count();
  LevelFile file = read_level_file(path, problems);
  if (overrides.scale) file.scale = overrides.scale;
  if (overrides.up) file.up = overrides.up;
  if (overrides.flip_winding) file.flip_winding = true;
  if (file.scale && !(*file.scale >= smallest_scale && *file.scale <= largest_scale) && overrides.scale) {
    problems.error({path.string()},
                   fmt::format("the scale must be from {} to {}", smallest_scale, largest_scale));
  }
  if (problems.error_count() > errors_before) return nullptr;

  problems.note_file(file.mesh.string());
  const Place mesh_place = file.mesh_place;
  Loader loader(std::move(file), problems);
  const Result<SharedLevel> level = loader.load(agents);
  if (!level) problems.error(mesh_place, level.error().message);
  if (problems.error_count() > errors_before) return nullptr;
  loader.warn_of_stranded(*level);
  return *level;
}

}  // namespace packraid::content
