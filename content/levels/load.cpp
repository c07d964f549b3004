#include "content/levels/load.hpp"

#include <algorithm>

#include "content/levels/advice.hpp"
#include "content/levels/doorways.hpp"
#include "content/levels/level_file.hpp"
#include "content/levels/link_ends.hpp"
#include "content/levels/mesh.hpp"
#include "content/levels/node_markers.hpp"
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
constexpr int max_warnings_of_nodes = 20;

bool is_broken(const Triangle& t) { return !is_finite(t.a) || !is_finite(t.b) || !is_finite(t.c); }

class Loader {
 public:
  Loader(LevelFile file, Problems& problems) : file_(std::move(file)), problems_(problems) {}

  /// Errors about single markers go straight to the problems.
  Result<SharedLevel> load(std::span<const world::AgentSize> agents) {
    Mesh mesh = TRY(read_mesh(file_.mesh, file_.use_node_names));
    convert(mesh);
    take_node_markers(mesh, file_);
    for (std::string& warning : mesh.warnings) warn(std::move(warning));
    triangles() = std::move(mesh.triangles);
    if (triangles().empty()) return fail("BAD_MESH", "it has only markers, and nothing to stand on");
    TRY(drop_non_finite());
    if (!file_.source.bounds) leave_out_strays();
    read_as_ = {file_.scale.value_or(1), file_.up.value_or(mesh.up) == UpAxis::z,
                file_.flip_winding.value_or(false)};
    const world::AgentSize narrowest =
        agents.empty() ? world::AgentSize{} : std::ranges::min(agents, {}, &world::AgentSize::radius_m);
    TRY(check_conventions(narrowest));
    if (!file_.source.bounds) crop_if_too_wide();

    if (!agents.empty()) TRY(fit_doors_and_links(agents.front()));
    SharedLevel level = TRY(bake(agents));
    if (likely_causes_.empty() && !(file_.up && file_.flip_winding)) {
      if (const auto advice = advise_by_floor(level, narrowest_agent(*level), read_as_))
        warn(advice->message);
    }
    level = level->with_markers(markers_on_floor(level));
    if (!is_map_of_places(level->markers())) level = level->with_markers(place_missing(level));
    return level;
  }

  void warn_of_what_is_out_of_reach(const SharedLevel& level) {
    const world::Terrain terrain(level);
    for (const WrittenLink& written : file_.links) {
      if (const std::optional<Vec3> floor = floor_passed_by(terrain, written.link)) {
        warn(written.from,
             fmt::format(
                 "this ladder passes the floor at ({:.1f}, {:.1f}, {:.1f}), where a player can jump off "
                 "but no enemy can follow; give that floor a ladder or stairs of its own",
                 floor->x, floor->y, floor->z));
      }
      if (!is_never_taken(*level, written.link)) continue;
      warn(written.from,
           "nobody can take this link: whoever has the ability for it has no room at one of its "
           "ends, or none has the ability");
    }
    for (const auto& [kind, index, message] : stranded_markers(level)) {
      const std::vector<Origin>& written = file_.marker_origins[kind];
      // Markers that were placed automatically are stranded together or not at all.
      if (index < written.size())
        warn(written[index], message);
      else if (index == 0)
        problems_.warn({file_.mesh_place.file, 0, std::string(marker_keys[kind])}, message);
    }
  }

 private:
  std::vector<Triangle>& triangles() { return file_.source.triangles; }
  void warn(std::string message) const { problems_.warn(file_.mesh_place, std::move(message)); }

  void warn(const Origin& origin, const std::string& message) {
    if (!origin.node || ++warnings_of_nodes_ <= max_warnings_of_nodes) {
      problems_.warn(origin.place, origin.prefix() + message);
    } else if (warnings_of_nodes_ == max_warnings_of_nodes + 1) {
      warn("more nodes have faults, which are not listed");
    }
  }

  /// A node's name may be an accident, so only what the level file says can be an error.
  void refuse(const Origin& origin, const std::string& message) {
    if (origin.node) return warn(origin, "it is left out: " + message);
    problems_.error(origin.place, message);
  }

  static bool is_map_of_places(const world::Markers& markers) {
    return !markers.places.empty() && markers.player_spawns.empty() && markers.pack_spawns.empty();
  }

  Status drop_non_finite() {
    const auto broken = std::erase_if(triangles(), is_broken);
    if (triangles().empty())
      return fail("BAD_MESH", "every triangle has a coordinate that is NaN or infinite");
    if (broken > 0)
      warn(fmt::format("left out {} triangle(s) with a coordinate that is NaN or infinite", broken));
    return {};
  }

  /// Converters write FBX's default of centimetres whatever their numbers mean.
  double choose_scale(Mesh& mesh, bool z_up) const {
    const double own_scale = file_.scale.value_or(1);
    const double scale = own_scale * mesh.metres_per_unit;
    world::Bounds bounds{Vec3(INFINITY), Vec3(-INFINITY)};
    for (const Triangle& triangle : mesh.triangles) {
      if (!is_broken(triangle)) bounds = world::merged(bounds, world::bounds_of(triangle));
    }
    const glm::dvec3 size = glm::dvec3(bounds.max - bounds.min) * scale;
    const double longest = std::max({size.x, size.y, size.z});
    const double height = z_up ? size.z : size.y;
    if (mesh.metres_per_unit < 1 &&
        (longest < 2.5 || (longest < 42 && height > 0 && height < longest / 150) ||
         (longest < 8 && height < 0.8))) {
      mesh.warnings.push_back(
          fmt::format("in the units that the file declares the level would be {:.2g} m across and {:.2g} m "
                      "tall, so they were ignored",
                      longest, height));
      return own_scale;
    }
    return scale;
  }

  /// To metres, Y up and anticlockwise floors.
  void convert(Mesh& mesh) const {
    const bool z_up = file_.up.value_or(mesh.up) == UpAxis::z;
    const double scale = choose_scale(mesh, z_up);
    const auto converted = [&](Vec3 v) -> Vec3 {
      return glm::dvec3(z_up ? Vec3(v.x, v.z, -v.y) : v) * scale + 0.0;
    };
    for (Triangle& triangle : mesh.triangles) {
      triangle = {converted(triangle.a), converted(triangle.b), converted(triangle.c)};
      if (file_.flip_winding.value_or(false)) std::swap(triangle.b, triangle.c);
    }
    for (MarkerNode& marker : mesh.markers) {
      marker.position = converted(marker.position);
      marker.x_axis = converted(marker.x_axis);
    }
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

  /// A ruinous mistake stops the load, unless the author has made that setting and so knows better.
  Status check_conventions(const world::AgentSize& agent) {
    const std::optional<Advice> advice = advise_by_faces(triangles(), agent, read_as_, file_.scale == 1.0);
    if (!advice) return {};
    const Doubts& ruinous = advice->ruinous;
    if ((ruinous.up && !file_.up) || (ruinous.winding && !file_.flip_winding) ||
        (ruinous.scale && !file_.scale && !file_.source.bounds)) {
      return fail("BAD_MESH", "{}", advice->message);
    }
    warn(advice->message);
    likely_causes_ = "; " + advice->message;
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

  Status fit_doors_and_links(const world::AgentSize& player) {
    if (file_.doors.empty() && file_.links.empty()) return {};
    const Solids solids = TRY(Solids::of(file_.source));
    std::vector<world::Door>& doors = file_.source.markers.doors;
    std::vector<Origin> origins;
    for (WrittenDoor& written : file_.doors) {
      if (const auto fault = fit_door(solids, written)) {
        refuse(written.origin, *fault);
        continue;
      }
      doors.push_back(written.door);
      origins.push_back(written.origin);
    }
    for (std::size_t index = 0; index < doors.size(); ++index) {
      if (const auto gap = gap_around(solids, doors, index)) warn(origins[index], *gap);
    }
    fit_links(solids, player);
    return {};
  }

  void fit_links(const Solids& solids, const world::AgentSize& player) {
    // A check for some large enemy must not make errors of ladders that suit a player.
    world::AgentSize usual;
    usual.radius_m = std::min(usual.radius_m, player.radius_m);
    usual.height_m = std::min(usual.height_m, player.height_m);
    std::vector<WrittenLink> kept;
    for (WrittenLink& written : file_.links) {
      if (const auto fault = fit_link(solids, usual, written)) {
        refuse(fault->at_start ? written.from : written.to, fault->message);
        continue;
      }
      if (written.link.kind == world::LinkKind::ladder && player.climbs_ladders &&
          !can_climb(solids, player, written.link)) {
        warn(written.from, fmt::format("a player of radius {} m and height {} m cannot climb this ladder",
                                       player.radius_m, player.height_m));
      }
      file_.source.links.push_back(written.link);
      kept.push_back(std::move(written));
    }
    file_.links = std::move(kept);
  }

  Result<SharedLevel> bake(std::span<const world::AgentSize> agents) {
    const bool chose_cell = file_.source.cell_size_m > 0;
    Result<SharedLevel> baked = world::Level::bake(std::move(file_.source), agents);
    if (!baked) return reworded(baked.error(), "{}{}", baked.error().message, likely_causes_);
    const world::Level& level = **baked;
    const world::Agent agent = narrowest_agent(level);
    if (level.island_areas_m2(agent).empty()) {
      if (likely_causes_.empty()) {
        const auto advice = advise_without_floor(level.triangles(), agents[agent], read_as_);
        likely_causes_ =
            advice ? "; " + advice->message : ", and no other up axis, winding or usual scale gives one";
      }
      return fail("NO_FLOOR", "there is no floor for an agent of radius {} m and height {} m{}",
                  agents[agent].radius_m, agents[agent].height_m, likely_causes_);
    }
    if (!chose_cell && level.cell_size_m() > coarse_cell_m) {
      warn(
          fmt::format("the level is so large that it is baked in cells of {:.2f} m, which may close narrow "
                      "doors; set `bounds` or `cell_size`",
                      level.cell_size_m()));
    }
    return baked;
  }

  world::Markers markers_on_floor(const SharedLevel& level) {
    const world::Terrain terrain(level);
    const world::Agent agent = narrowest_agent(*level);
    world::Markers markers = level->markers();
    for (std::size_t kind = 0; kind < marker_keys.size(); ++kind) {
      std::vector<world::Marker>& kept = markers.*world::marker_lists[kind];
      std::vector<world::Marker> written = std::exchange(kept, {});
      const std::vector<Origin> origins = std::exchange(file_.marker_origins[kind], {});
      for (std::size_t index = 0; index < written.size(); ++index) {
        const auto floor = terrain.project(agent, written[index].position);
        if (!floor) {
          refuse(origins[index], std::string(no_floor_there));
          continue;
        }
        kept.emplace_back(std::move(written[index])).position = floor->position;
        file_.marker_origins[kind].push_back(origins[index]);
      }
    }
    return markers;
  }

  world::Markers place_missing(const SharedLevel& level) {
    Result<Placement> placed = place_markers(level, file_.start);
    if (!placed) {
      problems_.error(file_.start_place, placed.error().message);
      return level->markers();
    }
    for (std::string& warning : placed->warnings) warn(std::move(warning));
    return std::move(placed->markers);
  }

  LevelFile file_;
  Problems& problems_;
  Conventions read_as_;
  std::string likely_causes_;
  int warnings_of_nodes_ = 0;
};

}  // namespace

SharedLevel load_level(const std::filesystem::path& path, std::span<const world::AgentSize> agents,
                       Problems& problems, const LevelOverrides& overrides) {
  const int errors_before = problems.error_count();
  LevelFile file = read_level_file(path, problems);
  if (overrides.scale) file.scale = overrides.scale;
  if (overrides.up) file.up = overrides.up;
  if (overrides.flip_winding) file.flip_winding = true;
  if (overrides.start) {
    file.start = overrides.start;
    file.start_place = {path.string(), 0, "start"};
  }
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
  loader.warn_of_what_is_out_of_reach(*level);
  return *level;
}

}  // namespace packraid::content
