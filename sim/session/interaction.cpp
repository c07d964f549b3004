#include "sim/session/interaction.hpp"

#include <algorithm>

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

}  // namespace packraid::session
