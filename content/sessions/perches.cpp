#include "content/sessions/perches.hpp"

#include <algorithm>
#include <array>

#include "content/levels/drawing.hpp"
#include "content/levels/islands.hpp"
#include "content/sessions/enemy_reach.hpp"
#include "content/sessions/player_reach.hpp"
#include "sim/pack/shapes.hpp"
#include "sim/session/movement.hpp"
#include "sim/session/plan.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::content {
namespace {

constexpr float sample_spacing_m = 0.4F;
constexpr int max_samples_along = 8;
constexpr double min_perch_m2 = 0.1;

/// Points out of reach that lie together.
struct Patch {
  PerchKind kind{};
  int island = 0;  ///< Or the number of a piece of cover.
  world::Bounds bounds;
  double area_m2 = 0;
  std::vector<Vec3> points;
};

/// Calls `visit` with points spread over a convex polygon, and the area that each stands for.
void for_each_sample(std::span<const Vec3> corners, auto visit) {
  for (std::size_t i = 2; i < corners.size(); ++i) {
    const world::Triangle t{corners[0], corners[i - 1], corners[i]};
    const float area_m2 = std::abs(world::area_vector(t).y);
    const int along =
        std::clamp(static_cast<int>(std::sqrt(area_m2) / sample_spacing_m), 1, max_samples_along);
    // The middles of the along² triangles that it divides into.
    for (int u = 0; u < along; ++u) {
      for (int v = 0; u + v < along; ++v) {
        for (int thirds = 1; thirds <= (u + v + 1 < along ? 2 : 1); ++thirds) {
          const Vec2 part = (Vec2(u, v) + thirds / 3.0F) / static_cast<float>(along);
          visit(t.a + (t.b - t.a) * part.x + (t.c - t.a) * part.y, area_m2 / (along * along));
        }
      }
    }
  }
}

class PerchSearch {
 public:
  PerchSearch(const session::Rules& rules, const std::shared_ptr<const world::Level>& level)
      : rules_(rules), level_(level), players_(*level, session::player_agent) {
    reached_ = players_.reached_from(level->markers().player_spawns);
    for (const pack::EnemyType& type : rules.enemies) enemies_.emplace_back(type, level);
  }

  std::vector<Perch> run() {
    const auto hunts = [](const pack::EnemyType& type) { return type.melee() && type.speed > 0; };
    if (std::ranges::none_of(rules_.enemies, hunts)) return {};
    add_floor(PerchKind::floor, players_, reached_);
    add_cover_tops();
    add_crawl_spaces();
    std::erase_if(patches_, [](const Patch& patch) { return patch.area_m2 < min_perch_m2; });
    std::ranges::stable_sort(patches_, std::greater(), &Patch::area_m2);
    patches_.resize(std::min(patches_.size(), max_perches));
    std::vector<Perch> perches;
    perches.reserve(patches_.size());
    for (const Patch& patch : patches_) perches.push_back(perch_of(patch));
    return perches;
  }

 private:
  Vec3 eye_at(PerchKind kind, Vec3 feet) const {
    return pack::raised(feet, session::eye_height(rules_.player, kind == PerchKind::crawl_space));
  }

  bool is_reached_upright(Vec3 point, world::Reach reach) const {
    const std::optional<int> island = players_.island_at(point, reach);
    return island && reached_[*island];
  }

  bool is_perch(PerchKind kind, Vec3 feet) const {
    if (kind == PerchKind::crawl_space && is_reached_upright(feet, {0.2F, 0.5F})) return false;
    return std::ranges::none_of(
        enemies_, [&](const EnemyReach& enemy) { return enemy.can_strike(feet, eye_at(kind, feet)); });
  }

  /// `stand` gives the feet of a player at a point of the polygon, if one can be there.
  void add_polygon(PerchKind kind, int island, std::span<const Vec3> corners, auto stand) {
    Patch patch{kind, island, {corners[0], corners[0]}};
    for (const Vec3 corner : corners) patch.bounds = world::merged(patch.bounds, {corner, corner});
    for_each_sample(corners, [&](Vec3 point, float area_m2) {
      const std::optional<Vec3> feet = stand(point);
      if (!feet || !is_perch(kind, *feet)) return;
      patch.points.push_back(*feet);
      patch.area_m2 += area_m2;
    });
    if (patch.points.empty()) return;
    const world::Bounds around = world::grown(patch.bounds, Vec3(0.1F));
    std::erase_if(patches_, [&](const Patch& other) {
      if (other.kind != kind || other.island != island || !world::overlap(other.bounds, around)) return false;
      patch.bounds = world::merged(patch.bounds, other.bounds);
      patch.area_m2 += other.area_m2;
      patch.points.insert(patch.points.end(), other.points.begin(), other.points.end());
      return true;
    });
    patches_.push_back(std::move(patch));
  }

  void add_floor(PerchKind kind, const Islands& islands, const IslandSet& reached) {
    const world::Terrain terrain(islands.terrain().level().with_markers({.cover = level_->markers().cover}));
    const auto stand = [&](Vec3 point) -> std::optional<Vec3> {
      const auto floor = terrain.project(islands.agent(), point, {0.05F, 2});
      if (!floor || !reached[terrain.island(islands.agent(), *floor)]) return {};
      return floor->position;
    };
    const auto is_out_of_reach = [&](Vec3 point) { return is_perch(kind, point); };
    for (const world::FloorPolygon& polygon : islands.floor()) {
      // Most floor is within reach all over, which its middle and corners show.
      if (reached[polygon.island] && (is_out_of_reach(stand(polygon.centre).value_or(polygon.centre)) ||
                                      std::ranges::any_of(polygon.corners, is_out_of_reach))) {
        add_polygon(kind, polygon.island, polygon.corners, stand);
      }
    }
  }

  void add_cover_tops() {
    if (!rules_.player.movement) return;
    const world::AgentSize& player = level_->agents()[session::player_agent];
    const float rise_m = std::max(player.leap_height_m, player.climb_m);
    const world::Terrain terrain(level_);
    const auto stand = [&](Vec3 point) -> std::optional<Vec3> {
      const float headroom = session::body_height(rules_.player, true);
      if (terrain.ray_distance(pack::raised(point, 0.01F), {0, 1, 0}, headroom)) return {};
      return point;
    };
    for (int number = 0; const world::Cover& cover : level_->markers().cover) {
      std::array corners = base_corners(cover);
      for (Vec3& corner : corners) corner.y += cover.size.y;
      const auto is_got_onto = [&](Vec3 corner) { return is_reached_upright(corner, {1.5F, rise_m}); };
      if (std::ranges::any_of(corners, is_got_onto)) add_polygon(PerchKind::cover, number, corners, stand);
      ++number;
    }
  }

  void add_crawl_spaces() {
    // They take another bake, which is not needed if an enemy can follow wherever a player crawls.
    const auto follows = [&](const pack::EnemyType& type) {
      return type.melee() && type.speed > 0 && type.radius <= rules_.player.radius &&
             type.height <= session::body_height(rules_.player, true);
    };
    if (std::ranges::any_of(rules_.enemies, follows)) return;
    const auto low = bake_for_crouching(rules_.player, *level_, {});
    if (!low) return;
    const Islands crawling(*low, session::player_agent);
    add_floor(PerchKind::crawl_space, crawling, crawling.reached_from(level_->markers().player_spawns));
  }

  Perch perch_of(const Patch& patch) const {
    const Vec3 middle = world::centre_of(patch.bounds);
    const Vec3 feet = std::ranges::min(patch.points, {}, [&](Vec3 at) { return glm::distance(at, middle); });
    Perch perch{patch.kind, feet, patch.area_m2};
    for (const EnemyReach& enemy : enemies_) {
      if (!enemy.gets_to(feet)) perch.unreachable_by.push_back(enemy.type().name);
      if (enemy.can_shoot(feet, eye_at(patch.kind, feet))) perch.shot_by.push_back(enemy.type().name);
    }
    return perch;
  }

  const session::Rules& rules_;
  std::shared_ptr<const world::Level> level_;
  Islands players_;
  IslandSet reached_;
  std::vector<EnemyReach> enemies_;
  std::vector<Patch> patches_;
};

}  // namespace

std::string_view name_of(PerchKind kind) {
  constexpr std::array names = {"floor", "cover", "crawl_space"};
  return names[static_cast<std::size_t>(kind)];
}

std::vector<Perch> find_perches(const session::Rules& rules,
                                const std::shared_ptr<const world::Level>& level) {
  return PerchSearch(rules, level).run();
}

}  // namespace packraid::content
