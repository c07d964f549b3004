#include "sim/session/cover.hpp"

#include <algorithm>
#include <limits>

#include "sim/session/movement.hpp"

namespace packraid::session {
namespace {

/// For which cover may keep enemies from a player. It adds up over a stage, so a door that is opened for a
/// moment gains nothing.
constexpr Ticks max_sealed_time = std::chrono::seconds(5);
/// After a piece falls, so that a party cannot mend its wall before enemies get through.
constexpr Ticks rebuild_delay = std::chrono::seconds(8);

bool is_player_placed(const Cover& piece) { return piece.owner.has_value(); }

void take_away(Game& game, EntityId by, std::vector<Cover>::iterator piece) {
  Stage& stage = *game.stage;
  game.cue(CueKind::cover_removed, by, piece->id, 0, piece->box.position);
  stage.terrain.remove_cover(stage.terrain.cover()[piece - stage.cover.begin()].id);
  for (Avatar& avatar : game.avatars) std::erase(avatar.cover, piece->id);
  for (Leaver& leaver : game.leavers) std::erase(leaver.avatar.cover, piece->id);
  stage.cover.erase(piece);
}

/// An eye inside a piece neither sees nor is seen.
bool would_cover_someone(const Game& game, const Player& placer, const world::Cover& box) {
  const world::Terrain& terrain = game.stage->terrain;
  const auto covers_player = [&](const Player& other) {
    return other.seat != placer.seat && terrain.would_overlap(box, player_agent, other.position);
  };
  const auto covers_member = [&](const pack::Member& member) {
    return member.alive && terrain.would_overlap(box, member.breed->agent, member.position());
  };
  return std::ranges::any_of(game.players, covers_player) ||
         std::ranges::any_of(game.stage->horde.members, covers_member);
}

/// Whether the member can walk to a place beside the player, in reach and in sight of it. Leaves the way
/// there in the horde's `found`.
bool can_get_at(Game& game, const world::Terrain& terrain, const pack::Member& member,
                const pack::Quarry& player) {
  const pack::Breed& breed = *member.breed;
  const auto place = terrain.project_reachable(breed.agent, member.at, player.body.feet, {}, member.areas);
  if (!place || glm::distance(place->position, player.body.feet) > breed.attack.reach ||
      !terrain.line_of_sight(pack::raised(place->position, breed.eye_height), player.eye)) {
    return false;
  }
  ++game.audit.path_queries;
  return terrain.find_path(breed.agent, member.at, *place, game.stage->horde.found,
                           {.areas = member.areas}) == world::PathOutcome::found;
}

/// The next member that can walk, paired with each player in turn. Null if there is none.
const pack::Member* next_to_check(Stage& stage, std::size_t players) {
  const std::vector<pack::Member>& members = stage.horde.members;
  ++stage.sealing_checks;
  for (std::size_t tried = 0; tried < members.size(); ++tried, stage.sealing_checks += players) {
    const pack::Member& member = members[stage.sealing_checks / players % members.size()];
    if (member.active() && member.breed->speed > 0) return &member;
  }
  return nullptr;
}

const world::Terrain& without_players_cover(Stage& stage) {
  stage.unbuilt = stage.terrain;
  for (std::size_t i = 0; i < stage.cover.size(); ++i) {
    if (is_player_placed(stage.cover[i])) stage.unbuilt.remove_cover(stage.terrain.cover()[i].id);
  }
  return stage.unbuilt;
}

float distance_to_path(Vec3 point, const world::Path& path) {
  float least = glm::distance(point, path.corners.front());
  for (std::size_t i = 1; i < path.corners.size(); ++i) {
    const Vec3 from = path.corners[i - 1];
    const Vec3 leg = path.corners[i] - from;
    const float share = glm::dot(point - from, leg) / std::max(glm::dot(leg, leg), 1e-6F);
    least = std::min(least, glm::distance(point, from + leg * std::clamp(share, 0.0F, 1.0F)));
  }
  return least;
}

}  // namespace

bool place_cover(Game& game, const Player& player) {
  const CoverRules& rules = game.rules.cover;
  Stage& stage = *game.stage;
  const Vec2 ahead = pack::direction_or(flat(player.aim), Vec2{0, 1});
  const Vec3 base = stage.terrain.move(player_agent, game.avatar(player).at, ahead * rules.distance).position;
  if (rules.per_player == 0 || game.now < stage.cover_barred_until ||
      flat_distance(base, pack::moved(player.position, ahead * rules.distance)) > 0.1F) {
    return false;
  }
  // In double precision, so that every maths library rounds to the same float.
  const auto yaw = static_cast<float>(std::atan2(static_cast<double>(ahead.x), static_cast<double>(ahead.y)));
  const world::Cover box{base, {rules.width, rules.height, rules.thickness}, yaw};
  if (would_cover_someone(game, player, box)) return false;
  std::vector<EntityId>& own = game.avatar(player).cover;
  if (std::ssize(own) >= rules.per_player)
    take_away(game, entity_of(player.seat), std::ranges::find(stage.cover, own.front(), &Cover::id));
  if (!stage.terrain.add_cover(box)) return false;
  stage.cover.push_back({game.ids.next(), player.seat, box});
  own.push_back(stage.cover.back().id);
  game.cue(CueKind::cover_placed, entity_of(player.seat), stage.cover.back().id, 0, base);
  return true;
}

bool remove_cover(Game& game, const Player& player) {
  const auto distance = [&](const Cover& piece) {
    return piece.box.fixed ? std::numeric_limits<float>::max()
                           : glm::distance(player.position, piece.box.position);
  };
  const auto nearest = std::ranges::min_element(game.stage->cover, {}, distance);
  if (nearest == game.stage->cover.end() || distance(*nearest) > game.rules.player.interact_reach)
    return false;
  take_away(game, entity_of(player.seat), nearest);
  return true;
}

void topple_sealing_cover(Game& game) {
  Stage& stage = *game.stage;
  if (game.quarry.empty() || std::ranges::none_of(stage.cover, is_player_placed)) return;
  const pack::Member* member = next_to_check(stage, game.quarry.size());
  const pack::Quarry& player = game.quarry[stage.sealing_checks % game.quarry.size()];
  if (member == nullptr || can_get_at(game, stage.terrain, *member, player) ||
      !can_get_at(game, without_players_cover(stage), *member, player)) {
    return;
  }
  --stage.sealing_checks;  // The same pair is checked until the way is open.
  stage.sealed_for += pack::decision_interval;
  if (stage.sealed_for < max_sealed_time && game.now >= stage.cover_barred_until) return;
  take_away(game, {}, std::ranges::min_element(stage.cover, {}, [&](const Cover& piece) {
              return std::pair(!is_player_placed(piece),
                               distance_to_path(piece.box.position, stage.horde.found));
            }));
  stage.cover_barred_until = game.now + rebuild_delay;
  stage.sealed_for = {};
}

}  // namespace packraid::session
