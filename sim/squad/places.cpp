#include "sim/squad/places.hpp"

#include <algorithm>
#include <array>

namespace packraid::squad {
namespace {

constexpr float huddle = 2;
constexpr float longest_stride = 2;

/// As (forward, sideways) from the objective, facing as the squad comes.
Vec2 offset_of(Role role, int rank, float splinter) {
  if (rank == 0) return {};
  const int round = (rank - 1) / 3;
  const float side = round % 2 == 0 ? 1 : -1;
  const int row = round / 2;
  const float further = 1 + 0.4F * row;
  Vec2 offset = Vec2{-0.3F, -side} * std::min(huddle, splinter / 2);
  if (role == Role::cover) offset = Vec2{0.08F, 0.26F * side} * splinter;
  if (role == Role::stagger) offset = Vec2{-0.3F, -0.08F * side} * splinter;
  return offset * further;
}

/// Walks out from the objective, so that the place is never behind a wall from it, nor beyond splinter.
std::optional<Vec3> place_of(const Trooper& trooper, Vec3 objective, Vec2 offset,
                             const Situation& situation) {
  const world::Terrain& terrain = situation.terrain;
  auto at = terrain.project_reachable(trooper.agent, trooper.at, objective, {}, trooper.areas);
  if (!at) return std::nullopt;
  const int strides = static_cast<int>(std::ceil(glm::length(offset) / longest_stride));
  for (int i = 0; i < strides; ++i) {
    const world::NavPoint next =
        terrain.move(trooper.agent, *at, offset / static_cast<float>(strides), trooper.areas);
    if (glm::distance(next.position, objective) > situation.settings.splinter) break;
    at = next;
  }
  return at->position;
}

}  // namespace

void give_places(Squad& squad, const Situation& situation) {
  const Vec3 objective = squad.objective ? squad.objective->position : Vec3{};
  const Vec2 way = flat(objective - squad.leader()->at.position);
  const Vec2 forward = glm::length(way) > 0.1F ? glm::normalize(way) : Vec2{0, 1};
  int rank = 0;
  for (Trooper& trooper : squad.troopers) {
    trooper.place.reset();
    trooper.trip = Trip::none;
    if (!trooper.present) continue;
    trooper.role = std::array{Role::converge, Role::cover, Role::stagger}[rank % 3];
    const Vec2 offset = offset_of(trooper.role, rank++, situation.settings.splinter);
    if (!squad.objective) continue;
    trooper.place =
        place_of(trooper, objective, forward * offset.x + Vec2{-forward.y, forward.x} * offset.y, situation);
  }
}

void apply_leash(Squad& squad, const Settings& settings) {
  const Vec3 leader = squad.leader()->at.position;
  for (Trooper& trooper : squad.troopers) {
    const float limit = trooper.rally ? settings.leash / 2 : settings.leash;
    const bool strayed = trooper.present && glm::distance(trooper.at.position, leader) > limit;
    trooper.rally = strayed ? std::optional(leader) : std::nullopt;
  }
}

}  // namespace packraid::squad
