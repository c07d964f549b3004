#include "sim/session/internal/cover.hpp"

#include <algorithm>
#include <limits>

#include "sim/session/internal/moving.hpp"
#include "sim/session/movement.hpp"

namespace packraid::session {
namespace {

/// For which cover may keep enemies from a player. It adds up over a stage, so a door that is opened for a
/// moment gains nothing.
constexpr Ticks max_sealed_time = std::chrono::seconds(5);
/// After a piece falls, so that a party cannot mend its wall before enemies get through.
constexpr Ticks rebuild_delay = std::chrono::seconds(8);

/// If the floor ends sooner than this short of the place, a wall or a drop is in the way.
constexpr float max_placing_error_m = 0.1F;

bool is_player_placed(const Cover& piece) { return piece.owner.has_value(); }

void take_away(SessionState& state, EntityId by, std::vector<Cover>::iterator piece) {
  Stage& stage = *state.stage;
  state.cue(CueKind::cover_removed, by, piece->id, 0, piece->box.position);
  stage.terrain.remove_cover(stage.terrain.cover()[piece - stage.cover.begin()].id);
  for (Avatar& avatar : state.avatars) std::erase(avatar.cover, piece->id);
  for (Leaver& leaver : state.leavers) std::erase(leaver.avatar.cover, piece->id);
  stage.cover.erase(piece);
}

/// The next member that can walk, paired with each player in turn.
std::optional<EntityId> next_to_check(Stage& stage, const Rules& rules, std::size_t players) {
  const std::span<const pack::Body> bodies = stage.enemies.bodies();
  ++stage.sealing_checks;
  for (std::size_t tried = 0; tried < bodies.size(); ++tried, stage.sealing_checks += players) {
    const pack::Body& body = bodies[stage.sealing_checks / players % bodies.size()];
    if (body.active() && rules.enemies[body.type].speed > 0) return body.id;
  }
  return std::nullopt;
}

const world::Terrain& without_players_cover(Stage& stage) {
  stage.unbuilt = stage.terrain;
  for (std::size_t i = 0; i < stage.cover.size(); ++i) {
    if (is_player_placed(stage.cover[i])) stage.unbuilt.remove_cover(stage.terrain.cover()[i].id);
  }
  return stage.unbuilt;
}

float distance_to_path(Vec3 point, const world::Path& path) {
  constexpr float min_leg_m2 = 1e-6F;  // So that two corners in one place divide by no zero.
  float least = glm::distance(point, path.corners.front());
  for (std::size_t i = 1; i < path.corners.size(); ++i) {
    const Vec3 from = path.corners[i - 1];
    const Vec3 leg = path.corners[i] - from;
    const float share = glm::dot(point - from, leg) / std::max(glm::dot(leg, leg), min_leg_m2);
    least = std::min(least, glm::distance(point, from + leg * std::clamp(share, 0.0F, 1.0F)));
  }
  return least;
}

}  // namespace

bool place_cover(SessionState& state, const Player& player) {
  const CoverRules& rules = state.rules.cover;
  Stage& stage = *state.stage;
  const Vec2 ahead = pack::direction_or(flat(player.aim), Vec2{0, 1});
  const std::optional<world::NavPoint> footing = footing_of(state, player);
  if (!footing) return false;
  const Vec2 step = flat(player.position - footing->position) + ahead * rules.distance;
  const Vec3 base = stage.terrain.move(player_agent, *footing, step).position;
  if (rules.per_player == 0 || state.now < stage.cover_barred_until ||
      flat_distance(base, pack::moved(player.position, ahead * rules.distance)) > max_placing_error_m) {
    return false;
  }
  // In double precision, so that every maths library rounds to the same float.
  const auto yaw = static_cast<float>(std::atan2(static_cast<double>(ahead.x), static_cast<double>(ahead.y)));
  const world::Cover box{base, {rules.width, rules.height, rules.thickness}, yaw};
  // An eye inside a piece neither sees nor is seen.
  if (would_hit_someone(state, box, player.seat)) return false;
  std::vector<EntityId>& own = state.avatar(player).cover;
  if (std::ssize(own) >= rules.per_player)
    take_away(state, entity_of(player.seat), std::ranges::find(stage.cover, own.front(), &Cover::id));
  if (!stage.terrain.add_cover(box)) return false;
  stage.cover.push_back({state.ids.next(), player.seat, box});
  own.push_back(stage.cover.back().id);
  state.cue(CueKind::cover_placed, entity_of(player.seat), stage.cover.back().id, 0, base);
  return true;
}

bool remove_cover(SessionState& state, const Player& player) {
  const auto distance = [&](const Cover& piece) {
    return piece.box.fixed ? std::numeric_limits<float>::max()
                           : glm::distance(player.position, piece.box.position);
  };
  const auto nearest = std::ranges::min_element(state.stage->cover, {}, distance);
  if (nearest == state.stage->cover.end() || distance(*nearest) > state.rules.player.interact_reach)
    return false;
  take_away(state, entity_of(player.seat), nearest);
  return true;
}

void topple_sealing_cover(SessionState& state) {
  Stage& stage = *state.stage;
  if (state.targets.empty() || std::ranges::none_of(stage.cover, is_player_placed)) return;
  const std::optional<EntityId> member = next_to_check(stage, state.rules, state.targets.size());
  const Seat seat = state.targets[stage.sealing_checks % state.targets.size()].seat;
  if (!member || stage.enemies.find_way_to_attack(*member, seat, stage.terrain) != nullptr) return;
  const world::Path* blocked_way =
      stage.enemies.find_way_to_attack(*member, seat, without_players_cover(stage));
  if (blocked_way == nullptr) return;
  --stage.sealing_checks;  // The same pair is checked until the way is open.
  stage.sealed_for += pack::decision_interval;
  if (stage.sealed_for < max_sealed_time && state.now >= stage.cover_barred_until) return;
  take_away(state, {}, std::ranges::min_element(stage.cover, {}, [&](const Cover& piece) {
              return std::pair(!is_player_placed(piece), distance_to_path(piece.box.position, *blocked_way));
            }));
  stage.cover_barred_until = state.now + rebuild_delay;
  stage.sealed_for = {};
}

}  // namespace packraid::session
