#include "sim/session/interaction.hpp"

#include <algorithm>

#include "sim/session/movement.hpp"

namespace packraid::session {
namespace {

/// Near enough, and not through a wall.
bool can_touch(const Game& game, const Player& player, Vec3 point) {
  const PlayerRules& rules = game.rules.player;
  return glm::distance(player.position, point) <= rules.interact_reach &&
         game.stage->terrain.line_of_sight(pack::raised(player.position, rules.eye_height),
                                           pack::raised(point, rules.height / 2));
}

void tend(Game& game, Player& helper, Player& fallen) {
  game.avatar(fallen).tended_at = game.now;
  if (++fallen.revive_progress < game.rules.player.revive_time) return;
  fallen.down = false;
  fallen.revive_progress = {};
  fallen.health = std::min(game.rules.player.revive_health, game.rules.player.health);
  game.avatar(fallen).hurt_at = game.now;
  ++helper.score.revives;
  game.cue(CueKind::revive, entity_of(helper.seat), entity_of(fallen.seat), fallen.health, fallen.position);
}

void take_away(Game& game, const Player& player, std::vector<Cover>::iterator piece) {
  Stage& stage = *game.stage;
  game.cue(CueKind::cover_removed, entity_of(player.seat), piece->id, 0, piece->box.position);
  stage.terrain.remove_cover(stage.terrain.cover()[piece - stage.cover.begin()].id);
  for (Avatar& avatar : game.avatars) std::erase(avatar.cover, piece->id);
  for (Leaver& leaver : game.leavers) std::erase(leaver.avatar.cover, piece->id);
  stage.cover.erase(piece);
}

}  // namespace

void interact(Game& game, Player& player) {
  for (Player& other : game.players) {
    if (other.down && can_touch(game, player, other.position)) return tend(game, player, other);
  }
  Stage& stage = *game.stage;
  if (stage.core && can_touch(game, player, *stage.core)) {
    game.cue(CueKind::core, entity_of(player.seat), {}, 0, *stage.core);
    game.core_taken_by = player.seat;
    stage.core.reset();
    return;
  }
  const auto stash = std::ranges::find_if(stage.stashes, [&](const squad::Stash& candidate) {
    return candidate.items > 0 && can_touch(game, player, candidate.position);
  });
  if (stash == stage.stashes.end()) return;
  game.cue(CueKind::loot, entity_of(player.seat), stash->id, stash->items, stash->position);
  add_to_score(player.score.items, stage.take_items(stash->id));
}

bool place_cover(Game& game, const Player& player) {
  const CoverRules& rules = game.rules.cover;
  Stage& stage = *game.stage;
  const Vec2 ahead = pack::direction_or(flat(player.aim), Vec2{0, 1});
  const Vec3 base = stage.terrain.move(player_agent, game.avatar(player).at, ahead * rules.distance).position;
  if (rules.per_player == 0 ||
      flat_distance(base, pack::moved(player.position, ahead * rules.distance)) > 0.1F) {
    return false;
  }
  std::vector<EntityId>& own = game.avatar(player).cover;
  if (std::ssize(own) >= rules.per_player)
    take_away(game, player, std::ranges::find(stage.cover, own.front(), &Cover::id));
  // In double precision, so that every maths library rounds to the same float.
  const auto yaw = static_cast<float>(std::atan2(static_cast<double>(ahead.x), static_cast<double>(ahead.y)));
  const world::Cover box{base, {rules.width, rules.height, rules.thickness}, yaw};
  if (!stage.terrain.add_cover(box)) return false;
  stage.cover.push_back({game.ids.next(), player.seat, box});
  own.push_back(stage.cover.back().id);
  game.cue(CueKind::cover_placed, entity_of(player.seat), stage.cover.back().id, 0, base);
  return true;
}

bool remove_cover(Game& game, const Player& player) {
  const auto distance = [&](const Cover& piece) {
    return glm::distance(player.position, piece.box.position);
  };
  const auto nearest = std::ranges::min_element(game.stage->cover, {}, distance);
  if (nearest == game.stage->cover.end() || distance(*nearest) > game.rules.player.interact_reach)
    return false;
  take_away(game, player, nearest);
  return true;
}

}  // namespace packraid::session
