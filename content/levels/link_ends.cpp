#include "content/levels/link_ends.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/session/movement.hpp"

namespace packraid::content {
namespace {

using world::Link;
using world::LinkKind;

constexpr float max_link_m = 100;
constexpr float min_link_m = 0.3F;
constexpr float max_rise_of_drop_m = 0.1F;
constexpr float min_ladder_height_m = 0.5F;
constexpr float min_ladder_depth_m = 0.05F;
constexpr float max_ladder_depth_m = 5;
/// An end is moved in steps of this length, and by at most so many of them.
constexpr float nudge_m = 0.1F;
constexpr int max_nudges = 15;
/// In all the tries of one ladder. The tallest takes 1,000.
constexpr int max_climbing_steps = 20'000;
/// From the edge that a ladder leans on, to where a climber stands at either end.
constexpr float ladder_clearance_m = 0.5F;

constexpr std::string_view no_floor_at_end =
    "there is no floor with room to stand within 2 m of this end; positions are in metres, with Y up, after "
    "`scale`";

Vec3 on_ground(Vec2 v) { return {v.x, 0, v.y}; }

/// A player of one size with the controller's usual rules, which is all that a level can know of them.
class Climber {
 public:
  Climber(const Solids& solids, const world::AgentSize& size)
      : solids_(solids),
        rules_(
            *session::controller_rules({.radius = size.radius_m,
                                        .height = size.height_m,
                                        .speed = 5,
                                        .movement = session::MovementRules{.step_height = size.climb_m}})) {}

  std::optional<Vec3> stand_at(Vec3 point) const {
    const std::optional<Vec3> floor = solids_.floor_at(point);
    return floor && movement::fits(rules_, {solids_}, session::to_millimetres(*floor), false) ? floor
                                                                                              : std::nullopt;
  }

  std::optional<Vec3> stand_near(Vec3 point) const {
    constexpr std::array<Vec2, 8> ways{
        {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {0.7F, 0.7F}, {-0.7F, 0.7F}, {0.7F, -0.7F}, {-0.7F, -0.7F}}};
    std::optional<Vec3> best = stand_at(point);
    const auto gap = [&](const std::optional<Vec3>& at) { return at ? glm::distance(*at, point) : INFINITY; };
    for (int nudges = 1; nudges <= max_nudges && nudges * nudge_m < gap(best); ++nudges) {
      for (const Vec2 way : ways) {
        const std::optional<Vec3> here = stand_at(point + on_ground(way) * (nudges * nudge_m));
        if (gap(here) < gap(best)) best = here;
      }
    }
    return best;
  }

  /// Where the player stops who heads from the foot for the top. Empty if that is the top.
  std::optional<Vec3> stuck_at(Vec3 foot, Vec3 top) const {
    constexpr float arrived_m = 0.25F;
    constexpr int max_steps_without_gain = 10;
    const movement::Ladder ladder{session::to_millimetres(foot), session::to_millimetres(top)};
    movement::State state{ladder.foot};
    Vec3 nearest = foot;
    for (int idle = 0; idle < max_steps_without_gain && ++steps_ <= max_climbing_steps; ++idle) {
      const Vec3 at = session::to_metres(state.position);
      if (glm::distance(at, top) < arrived_m && !state.airborne) return std::nullopt;
      if (glm::distance(at, top) < glm::distance(nearest, top) - 0.01F) {
        nearest = at;
        idle = 0;
      }
      const Vec2 move = flat(top - at) / std::max(flat_distance(top, at), arrived_m);
      state = movement::step(rules_, {solids_, {}, {&ladder, 1}}, state, {move.x, move.y});
    }
    return nearest;
  }

 private:
  const Solids& solids_;
  movement::Rules rules_;
  mutable int steps_ = 0;
};

/// The first floor on the way from the written top that is well above the foot.
std::optional<Vec3> find_ladder_top(const Climber& climber, const Link& ladder, Vec3 way) {
  const float lowest = climber.stand_at(ladder.from).value_or(ladder.from).y + min_ladder_height_m;
  const auto upper_floor = [&](float along_m) {
    const std::optional<Vec3> floor = climber.stand_at(ladder.to + way * along_m);
    return floor && floor->y >= lowest ? floor : std::nullopt;
  };
  for (int nudges = 0; nudges <= max_nudges; ++nudges) {
    const std::optional<Vec3> top = upper_floor(nudges * nudge_m);
    if (!top) continue;
    const bool is_on_the_edge = !upper_floor((nudges - 2) * nudge_m);
    return is_on_the_edge ? upper_floor(nudges * nudge_m + ladder_clearance_m).value_or(*top) : top;
  }
  return std::nullopt;
}

/// `way` is level and of length 1: the way that a climber faces.
std::optional<LinkFault> fit_ladder_facing(const Climber& climber, Link& ladder, Vec3 way) {
  const std::optional<Vec3> top = find_ladder_top(climber, ladder, way);
  std::optional<LinkFault> fault;
  for (int tries = 0; tries <= 2 * max_nudges; ++tries) {
    const int nudges = tries % 2 == 0 ? tries / 2 : -(tries + 1) / 2;
    const std::optional<Vec3> foot = climber.stand_at(ladder.from + way * (nudges * nudge_m));
    if (!foot) continue;
    if (!top) return LinkFault{false, std::string(no_floor_at_end)};
    if (glm::dot(*top - *foot, way) < min_ladder_depth_m || top->y < foot->y + min_ladder_height_m) continue;
    const std::optional<Vec3> stuck = climber.stuck_at(*foot, *top);
    if (!stuck) {
      ladder.from = *foot;
      ladder.to = *top;
      return std::nullopt;
    }
    if (fault) continue;
    fault = {true,
             fmt::format("a player who climbs it gets no further than ({:.1f}, {:.1f}, {:.1f}); the foot "
                         "must be in front of the edge that it leads to, with nothing overhead",
                         stuck->x, stuck->y, stuck->z)};
  }
  return fault.value_or(LinkFault{true, std::string(no_floor_at_end)});
}

std::optional<LinkFault> fit_ladder(const Climber& climber, WrittenLink& written) {
  Link& ladder = written.link;
  const float depth = flat_distance(ladder.from, ladder.to);
  if (ladder.to.y < ladder.from.y + min_ladder_height_m)
    return LinkFault{false, fmt::format("the top must be at least {} m above the foot", min_ladder_height_m)};
  if (depth > max_ladder_depth_m || (depth < min_ladder_depth_m && !written.facing)) {
    return LinkFault{false,
                     fmt::format("the top must be {} to {} m to one side of the foot, on the floor that "
                                 "a climber steps onto",
                                 min_ladder_depth_m, max_ladder_depth_m)};
  }
  std::optional<LinkFault> fault;
  if (depth >= min_ladder_depth_m) {
    fault = fit_ladder_facing(climber, ladder, on_ground(flat(ladder.to - ladder.from) / depth));
    if (!fault) return std::nullopt;
  }
  if (!written.facing) return fault;
  const Vec2 ahead = *written.facing;
  for (const Vec2 way : {ahead, -ahead, Vec2(-ahead.y, ahead.x), Vec2(ahead.y, -ahead.x)}) {
    std::optional<LinkFault> found = fit_ladder_facing(climber, ladder, on_ground(way));
    if (!found) return std::nullopt;
    // Most ways have no floor at the top, which says less than any other fault.
    if (!fault || !fault->at_start) fault = std::move(found);
  }
  return fault;
}

bool has_ability_for(const world::AgentSize& agent, LinkKind kind) {
  if (kind == LinkKind::ladder) return agent.climbs_ladders;
  return agent.takes_level_links && (kind == LinkKind::drop ? agent.drop_m : agent.leap_m) > 0;
}

}  // namespace

std::optional<LinkFault> fit_link(const Solids& solids, const world::AgentSize& player,
                                  WrittenLink& written) {
  Link& link = written.link;
  if (glm::distance(link.from, link.to) > max_link_m)
    return LinkFault{false, fmt::format("its ends are more than {} m apart", max_link_m)};
  const Climber climber(solids, player);
  if (link.kind == LinkKind::ladder) return fit_ladder(climber, written);

  const std::optional<Vec3> from = climber.stand_near(link.from);
  const std::optional<Vec3> to = climber.stand_near(link.to);
  if (!from || !to) return LinkFault{!from, std::string(no_floor_at_end)};
  if (glm::distance(*from, *to) < min_link_m) return LinkFault{false, "both ends are at the same place"};
  if (link.kind == LinkKind::drop && to->y > from->y + max_rise_of_drop_m) {
    return LinkFault{false,
                     fmt::format("a drop cannot go up, and this goes {:.1f} m up; swap its ends, or make "
                                 "it a leap",
                                 to->y - from->y)};
  }
  link.from = *from;
  link.to = *to;
  return std::nullopt;
}

bool can_climb(const Solids& solids, const world::AgentSize& player, const Link& ladder) {
  return !Climber(solids, player).stuck_at(ladder.from, ladder.to);
}

bool is_never_taken(const world::Level& level, const Link& link) {
  constexpr float same_end_m = 2.5F;
  const auto is_same = [&](const Link& baked) {
    return baked.kind == link.kind && glm::distance(baked.from, link.from) < same_end_m &&
           glm::distance(baked.to, link.to) < same_end_m;
  };
  for (world::Agent agent = 0; agent < level.agents().size(); ++agent) {
    if (std::ranges::any_of(level.links(agent), is_same)) return false;
  }
  return level.agents().size() > 1 || has_ability_for(level.agents().front(), link.kind);
}

std::optional<Vec3> floor_passed_by(const world::Terrain& terrain, const Link& ladder) {
  constexpr float sample_gap_m = 1;
  constexpr world::Reach within_a_jump{2.5F, sample_gap_m / 2};
  const auto foot = terrain.project(session::player_agent, ladder.from);
  if (ladder.kind != LinkKind::ladder || !foot || !terrain.level().agents().front().climbs_ladders) return {};
  for (int sample = 2; ladder.from.y + (sample + 1) * sample_gap_m < ladder.to.y; ++sample) {
    const Vec3 rung = ladder.from + Vec3(0, sample * sample_gap_m, 0);
    const auto floor = terrain.project(session::player_agent, rung, within_a_jump);
    if (!floor || terrain.leads_to(session::player_agent, *foot, *floor)) continue;
    const Vec3 chest{0, 1, 0};
    if (terrain.line_of_sight(rung + chest, floor->position + chest)) return floor->position;
  }
  return {};
}

}  // namespace packraid::content
