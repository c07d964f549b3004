#include "sim/world/terrain.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/world/internal/geometry.hpp"
#include "sim/world/internal/nearby_cover.hpp"
#include "sim/world/internal/obstacle.hpp"
#include "sim/world/internal/surface.hpp"
#include "sim/world/shapes.hpp"

namespace packraid::world {
namespace {

constexpr float longest_stride_m = 0.5F;  // A longer one could end up round the end of a thin wall.
constexpr float longest_step_m = 32;
constexpr float skin_m = 0.002F;

using CoverList = std::span<const PlacedCover>;

/// Where a walk first meets cover, not counting what the walker stands in and is leaving.
std::optional<Obstacle::Entry> first_entry(const NearbyCover& near, const AgentSize& size, Vec3 from,
                                           Vec3 to) {
  std::optional<Obstacle::Entry> first;
  for (const PlacedCover* placed : near) {
    if (!may_meet(*placed, size.radius_m, from, to)) continue;
    Obstacle obstacle(*placed, size);
    obstacle.shrink_to_release(from);
    const std::optional<Obstacle::Entry> entry = obstacle.entry(from, to);
    if (entry && (!first || entry->fraction < first->fraction)) first = entry;
  }
  return first;
}

NavPoint stride(const Surface& surface, CoverList cover, const NavPoint& from, Vec2 step) {
  Vec3 target = from.position + Vec3(step.x, 0, step.y);
  // Sliding ends no further from the start than twice a stride.
  const NearbyCover near(cover, surface.size.radius_m + longest_stride_m, from.position);
  if (near.empty()) return surface.slide(from, flat(target));
  if (const auto entry = first_entry(near, surface.size, from.position, target)) {
    const Vec2 back = entry->normal * (skin_m - glm::dot(step, entry->normal) * (1 - entry->fraction));
    target += Vec3(back.x, 0, back.y);
  }
  const NavPoint reached = surface.slide(from, flat(target));
  // Sliding along one thing can lead into another.
  return first_entry(near, surface.size, from.position, reached.position) ? from : reached;
}

std::optional<NavPoint> place_to_stand(const Surface& surface, CoverList cover, Vec3 point, Reach reach,
                                       std::optional<int> island, const LinkGraph* links = nullptr) {
  const auto covering = [&](const NavPoint& at) {
    return std::ranges::find_if(cover, [&](const PlacedCover& placed) {
      return may_meet(placed, surface.size.radius_m, at.position, at.position) &&
             Obstacle(placed, surface.size).contains(at.position);
    });
  };
  const std::optional<NavPoint> nearest = surface.nearest(point, reach, island, links);
  if (!nearest || covering(*nearest) == cover.end()) return nearest;

  std::optional<NavPoint> best;
  const Obstacle obstacle(*covering(*nearest), surface.size);
  for (int side = 0; side < obstacle.sides(); ++side) {
    const auto beside =
        surface.nearest(obstacle.exit(side, nearest->position), reach, surface.mesh.island(nearest->polygon));
    if (!beside || covering(*beside) != cover.end() ||
        flat_distance(beside->position, point) > reach.sideways_m)
      continue;
    if (!best || glm::distance(beside->position, point) < glm::distance(best->position, point)) best = beside;
  }
  return best;
}

/// Cover counts up from 1, and doors down from the largest id.
CoverId id_of_door(std::size_t door) { return {static_cast<std::uint32_t>(UINT32_MAX - door)}; }

/// Embree's answer is undefined beyond about 1e18, and for NaN.
bool is_castable(Vec3 v) { return contains({Vec3(-1e9F), Vec3(1e9F)}, v); }

}  // namespace

Terrain::Terrain(std::shared_ptr<const Level> level) : level_(std::move(level)) {
  for (const Cover& cover : level_->markers().cover) (void)add_cover(cover);  // The bake has checked it.
  const std::vector<Door>& doors = level_->markers().doors;
  for (std::size_t door = 0; door < doors.size(); ++door) set_door_open(door, doors[door].open);
}

std::optional<NavPoint> Terrain::project(Agent agent, Vec3 point, Reach reach, AreaMask areas) const {
  return place_to_stand(Surface(*level_, agent, areas), cover_, point, reach, {});
}

std::optional<NavPoint> Terrain::project_reachable(Agent agent, const NavPoint& joined, Vec3 point,
                                                   Reach reach, AreaMask areas) const {
  const Surface surface(*level_, agent, areas);
  return place_to_stand(surface, boxes().subspan(surface.size.opens_doors ? unlocked_doors_ : 0), point,
                        reach, island(agent, joined), level_->geometry().links[agent].get());
}

bool Terrain::on_navmesh(Agent agent, Vec3 point) const {
  const Surface surface(*level_, agent, all_areas);
  return surface.nearest(point, {0.05F, std::max(surface.size.climb_m, 0.1F)}).has_value();
}

int Terrain::island(Agent agent, const NavPoint& point) const {
  return level_->geometry().navmeshes[agent]->island(point.polygon);
}

bool Terrain::leads_to(Agent agent, const NavPoint& from, const NavPoint& to) const {
  const LinkGraph* links = level_->geometry().links[agent].get();
  return same_island(agent, from, to) ||
         (links != nullptr && links->leads_to(island(agent, from), island(agent, to)));
}

NavPoint Terrain::random_point(Agent agent, const NavPoint& around, float radius_m, Random& random) const {
  constexpr int tries_at_full_radius = 24;
  for (int attempt = 0; attempt < 2 * tries_at_full_radius; ++attempt) {
    if (attempt >= tries_at_full_radius) radius_m *= 0.85F;  // The floor may be one small room.
    const Vec3 offset =
        Vec3{random.between(-1, 1), random.between(-0.5, 0.5), random.between(-1, 1)} * radius_m;
    const auto point = place_to_stand(Surface(*level_, agent, all_areas), cover_, around.position + offset,
                                      {1, 2 + radius_m}, island(agent, around));
    if (point && glm::distance(point->position, around.position) <= radius_m) return *point;
  }
  return around;
}

bool Terrain::can_walk_straight(Agent agent, const NavPoint& from, const NavPoint& to, AreaMask areas) const {
  if (island(agent, from) < 0 || !same_island(agent, from, to)) return false;
  const Surface surface(*level_, agent, areas);
  const auto in_the_way = [&](const PlacedCover* placed) {
    if (!may_meet(*placed, surface.size.radius_m, from.position, to.position)) return false;
    Obstacle obstacle(*placed, surface.size);
    obstacle.shrink_to_release(from.position);
    return obstacle.blocks(surface, from, to.position);
  };
  return surface.reaches(surface.inset(from), surface.inset(to)) &&
         std::ranges::none_of(NearbyCover(cover_, surface.size.radius_m, from.position, to.position),
                              in_the_way);
}

NavPoint Terrain::move(Agent agent, const NavPoint& from, Vec2 step, AreaMask areas) const {
  const float length = glm::length(step);
  if (!(length > 0 && length <= longest_step_m)) return from;
  const Surface surface(*level_, agent, areas);
  if (length <= longest_stride_m) return stride(surface, cover_, from, step);
  const int strides = static_cast<int>(std::ceil(length / longest_stride_m));
  NavPoint at = from;
  for (int i = 0; i < strides; ++i) at = stride(surface, cover_, at, step / static_cast<float>(strides));
  return at;
}

bool Terrain::line_of_sight(Vec3 from, Vec3 to) const {
  if (!is_castable(from) || !is_castable(to)) return false;
  const auto hides = [&](const PlacedCover* placed) {
    return may_meet(*placed, 0, from, to) && ray_into(*placed, from, to - from, 1).has_value();
  };
  return std::ranges::none_of(NearbyCover(cover_, 0, from, to), hides) &&
         !level_->geometry().sight->blocks(from, to);
}

std::optional<float> Terrain::ray_distance(Vec3 from, Vec3 direction, float range_m) const {
  if (!is_castable(from) || !is_castable(direction) || !(range_m >= 0)) return {};
  std::optional<float> nearest = level_->geometry().sight->distance(from, direction, range_m);
  for (const PlacedCover& placed : cover_) {
    if (!may_meet(placed, 0, from, from + direction * nearest.value_or(range_m))) continue;
    if (const auto hit = ray_into(placed, from, direction, nearest.value_or(range_m))) nearest = hit;
  }
  return nearest;
}

Result<CoverId> Terrain::add_cover(const Cover& cover) {
  TRY(check_cover(cover));
  if (this->cover().size() + level_->markers().doors.size() >= max_cover) {
    // There is room again when a piece falls.
    return with_code(
        Code::resource_exhausted,
        fail("TOO_MUCH_COVER", "{} pieces of cover stand already, which is the limit", max_cover));
  }
  cover_.push_back({CoverId{++last_cover_id_}, cover, x_axis_of(cover)});
  ++cover_revision_;
  return cover_.back().id;
}

bool Terrain::remove_cover(CoverId id) {
  const auto piece = std::ranges::find(cover_.begin() + shut_doors_, cover_.end(), id, &PlacedCover::id);
  if (piece == cover_.end()) return false;
  cover_.erase(piece);
  ++cover_revision_;
  return true;
}

bool Terrain::is_door_open(std::size_t door) const {
  return std::ranges::count(boxes().first(shut_doors_), id_of_door(door), &PlacedCover::id) == 0;
}

void Terrain::set_door_open(std::size_t door, bool open) {
  const Cover& box = level_->markers().doors.at(door).box;
  if (is_door_open(door) == open) return;
  if (open) {
    const auto shut = std::ranges::find(cover_, id_of_door(door), &PlacedCover::id);
    if (shut < cover_.begin() + unlocked_doors_) --unlocked_doors_;
    cover_.erase(shut);
    --shut_doors_;
  } else {
    cover_.insert(cover_.begin(), {id_of_door(door), box, x_axis_of(box)});
    ++shut_doors_;
    ++unlocked_doors_;
  }
  ++cover_revision_;
}

void Terrain::set_door_locked(std::size_t door, bool locked) {
  const auto shut = std::ranges::find(cover_, id_of_door(door), &PlacedCover::id);
  if (shut == cover_.end() || locked == (shut >= cover_.begin() + unlocked_doors_)) return;
  std::iter_swap(shut, cover_.begin() + (locked ? --unlocked_doors_ : unlocked_doors_++));
  ++cover_revision_;
}

std::optional<std::size_t> Terrain::door_in_the_way(Agent agent, Vec3 from, Vec3 to) const {
  std::optional<std::size_t> first;
  float earliest = HUGE_VALF;
  for (const PlacedCover& placed : boxes().first(unlocked_doors_)) {
    Obstacle obstacle(placed, level_->agents()[agent]);
    obstacle.shrink_to_release(from);
    const std::optional<Obstacle::Entry> entry = obstacle.entry(from, to);
    if (!entry || entry->fraction >= earliest) continue;
    earliest = entry->fraction;
    first = UINT32_MAX - placed.id.value;
  }
  return first;
}

bool Terrain::would_overlap(const Cover& cover, Agent agent, Vec3 feet) const {
  const AgentSize& size = level_->agents()[agent];
  return may_meet({{}, cover}, size.radius_m, feet, feet) &&
         Obstacle({{}, cover, x_axis_of(cover)}, size).contains(feet);
}

void Terrain::add_to(StateHash& hash) const {
  hash.add(last_cover_id_, cover_revision_, cover_.size());
  for (const auto& [id, cover, x_axis] : cover_) hash.add(id, cover.position, cover.size, cover.yaw_rad);
}

}  // namespace packraid::world
