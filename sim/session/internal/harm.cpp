#include "sim/session/internal/harm.hpp"

#include <algorithm>
#include <utility>

#include "sim/session/internal/expect.hpp"
#include "sim/session/internal/game/entities.hpp"
#include "sim/session/internal/game/hooks.hpp"

namespace packraid::session {
namespace {

/// Empty if the rules make nothing of something. A hit that never did damage still counts as one.
std::optional<int> amount_of(SessionState& state, const Hit& hit) {
  const int amount = adjusted_damage(state, hit);
  return amount == 0 && hit.amount > 0 ? std::nullopt : std::optional(amount);
}

}  // namespace

int enemy_damage(const SessionState& state, int amount) {
  return scale_points(amount, state.party_scale().enemy_damage);
}

int hurt_player(SessionState& state, Player& player, const Hit& hit, pack::AttackKind attack) {
  const std::optional<int> amount = player.down ? std::nullopt : amount_of(state, hit);
  if (!amount || player.down) return 0;
  const int absorbed = std::min(player.shield, *amount);
  const int wound = std::min(player.health, *amount - absorbed);
  player.shield -= absorbed;
  player.health -= wound;
  add_to_score(player.score.damage_taken, absorbed + wound);
  state.avatar(player).hurt_at = state.now;
  state.cue(CueKind::hit, hit.source, hit.target, *amount, player.position, attack);
  if (player.health == 0) {
    player.down = true;
    ++player.score.downs;
    state.cue(CueKind::down, hit.source, hit.target, 0, player.position);
    post_event(state, event::PlayerDowned{hit.target, hit.source});
    state.update_targets();
  }
  return absorbed + wound;
}

void hurt_player(SessionState& state, Player& player, const pack::Event& hit) {
  hurt_player(state, player,
              {entity_of(player.seat), hit.source, enemy_damage(state, hit.amount), name_of(hit.attack)},
              hit.attack);
}

std::optional<pack::Wound> hurt_enemy(SessionState& state, const Hit& hit, Vec3 position) {
  const std::optional<int> amount = amount_of(state, hit);
  std::optional<EntityView> victim = state.game ? view_of_entity(state, hit.target) : std::nullopt;
  if (!amount || (state.game && !victim.value().exists)) return std::nullopt;

  const std::optional<Seat> seat = seat_of(hit.source);
  Player* attacker = seat ? state.find_player(*seat) : nullptr;
  pack::Damage damage{*amount};
  if (attacker != nullptr && is_standing(*attacker)) damage = {*amount, seat, attacker->position};
  const pack::Wound wound = expect(state.stage->enemies.damage(hit.target, damage));
  if (attacker != nullptr) add_to_score(attacker->score.damage_dealt, wound.health_lost);
  state.cue(CueKind::hit, hit.source, hit.target, *amount, position);
  if (!wound.killed) return wound;

  if (attacker != nullptr) ++attacker->score.kills;
  state.cue(CueKind::death, hit.source, hit.target, 0, position);
  if (victim) {
    victim->health = 0;
    keep_remains(state, *std::move(victim));
    post_event(state, event::EnemyDied{hit.target, hit.source});
  }
  return wound;
}

void revive_player(SessionState& state, Player& fallen, int health, Player* helper) {
  fallen.down = false;
  fallen.revive_progress = {};
  fallen.health = health;
  state.avatar(fallen).hurt_at = state.now;
  if (helper != nullptr) ++helper->score.revives;
  state.update_targets();  // It may shoot later in this very tick.
  const EntityId by = helper != nullptr ? entity_of(helper->seat) : EntityId{};
  state.cue(CueKind::revive, by, entity_of(fallen.seat), health, fallen.position);
  post_event(state, event::PlayerRevived{entity_of(fallen.seat), by});
}

}  // namespace packraid::session
