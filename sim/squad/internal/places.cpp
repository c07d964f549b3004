#include "sim/squad/internal/places.hpp"

#include <algorithm>
#include <array>

#include "sim/squad/internal/choice.hpp"

namespace packraid::squad {
namespace {

/// Roles are dealt out in this order, again and again.
constexpr std::array dealt_roles{Role::converge, Role::cover, Role::stagger};
/// Places as (forward, sideways). Those who converge stand beside the leader, in units of `huddle_m`. The
/// others' are shares of `splinter`: cover is out to one side, and stagger is back along the way in.
constexpr Vec2 converge_place{-0.3F, -1};
constexpr Vec2 cover_place{0.08F, 0.26F};
constexpr Vec2 stagger_place{-0.3F, -0.08F};
/// Near enough to read as one group, with room for two bodies between.
constexpr float huddle_m = 2;
/// Once both sides have each role, the next row stands further out by this share.
constexpr float row_growth = 0.4F;
/// A place is walked to in strides, so that the walk can stop at `splinter`.
constexpr float longest_stride_m = 2;
/// A leader nearer than this to the objective comes from no clear direction.
constexpr float min_approach_m = 0.1F;

/// As (forward, sideways) from the objective, facing as the squad comes.
Vec2 offset_of(Role role, int rank, float splinter) {
  if (rank == 0) return {};
  const int round = (rank - 1) / static_cast<int>(dealt_roles.size());
  const Vec2 mirror{1, round % 2 == 0 ? 1 : -1};
  const int row = round / 2;
  const float further = 1 + row_growth * row;
  Vec2 offset = converge_place * mirror * std::min(huddle_m, splinter / 2);
  if (role == Role::cover) offset = cover_place * mirror * splinter;
  if (role == Role::stagger) offset = stagger_place * mirror * splinter;
  return offset * further;
}

/// Walks out from the objective, so that the place is never behind a wall from it, nor beyond splinter.
std::optional<Vec3> place_of(const SquadMember& member, Vec3 objective, Vec2 offset,
                             const SquadContext& context) {
  const world::Terrain& terrain = context.terrain;
  auto at = terrain.project_reachable(member.agent, member.at, objective, {}, member.areas);
  if (!at || would_strand(member, *at, context)) return std::nullopt;
  const int strides = static_cast<int>(std::ceil(glm::length(offset) / longest_stride_m));
  for (int i = 0; i < strides; ++i) {
    const world::NavPoint next =
        terrain.move(member.agent, *at, offset / static_cast<float>(strides), member.areas);
    if (glm::distance(next.position, objective) > context.settings.splinter) break;
    at = next;
  }
  return at->position;
}

}  // namespace

void give_places(Squad& squad, const SquadContext& context) {
  const Vec3 objective = squad.objective ? squad.objective->position : Vec3{};
  const Vec2 way = flat(objective - squad.leader()->at.position);
  const Vec2 forward = glm::length(way) > min_approach_m ? glm::normalize(way) : Vec2{0, 1};
  int rank = 0;
  for (SquadMember& member : squad.members) {
    member.place.reset();
    member.trip = Trip::none;
    if (!member.present) continue;
    member.role = dealt_roles[rank % dealt_roles.size()];
    const Vec2 offset = offset_of(member.role, rank++, context.settings.splinter);
    if (!squad.objective) continue;
    member.place =
        place_of(member, objective, forward * offset.x + Vec2{-forward.y, forward.x} * offset.y, context);
  }
}

void apply_leash(Squad& squad, const Settings& settings) {
  const Vec3 leader = squad.leader()->at.position;
  for (SquadMember& member : squad.members) {
    const float limit = member.rally ? settings.leash / 2 : settings.leash;
    const bool strayed = member.present && glm::distance(member.at.position, leader) > limit;
    member.rally = strayed ? std::optional(leader) : std::nullopt;
  }
}

}  // namespace packraid::squad
