#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/internal/game/packs.hpp"
#include "sim/session/internal/harm.hpp"

// How a game's rules hurt, heal and stun.
namespace packraid::session {
namespace {

/// What an enemy has launched needed contact then. Like its own shells, it flies on without that, and where
/// it ends it can hurt whoever is not behind a wall.
Status check_blast(const GameControls& game, const EntityView& projectile, const EntityView& player) {
  const auto reaches = [&](Vec3 point) { return game.terrain().line_of_sight(projectile.position, point); };
  if (!projectile.exists && (reaches(player.eye) || reaches((player.eye + player.position) / 2.0F)))
    return {};
  return fail("NO_CONTACT", "entity {} has not landed in sight of player {}", projectile.id.value,
              player.id.value);
}

/// Who is credited with harm to `target`.
Result<EntityId> credited_source(const GameControls& game, EntityId source, EntityId target) {
  if (source == EntityId{}) return source;
  const std::optional<EntityView> view = game.view(source);
  if (!view) return fail("NO_SUCH_ENTITY", "the source, entity {}, is gone", source.value);
  if (view->kind == EntityKind::game) {
    const bool is_enemys = view->source != EntityId{} && !seat_of(view->source);
    if (is_enemys && seat_of(target)) TRY(check_blast(game, *view, game.view(target).value()));
    return view->source;
  }
  if (view->kind == EntityKind::enemy && seat_of(target)) TRY(check_contact(*view, *seat_of(target)));
  const bool is_credited =
      view->kind == EntityKind::enemy || (view->kind == EntityKind::player && view->exists);
  return is_credited ? source : EntityId{};
}

int refill(int& points, int amount, int max) {
  const int gained = std::min(amount, max - points);
  points += gained;
  return gained;
}

}  // namespace

Result<int> GameControls::damage(EntityId target, int amount, EntityId source, std::string_view cause) {
  TRY(check_between("the damage", amount, 0, max_game_points));
  TRY(check_text("the cause", cause, max_game_name_bytes));
  const EntityView victim = TRY(existing_entity(state_, target, {EntityKind::player, EntityKind::enemy}));
  const Hit hit{target, TRY(credited_source(*this, source, target)), amount, cause};
  if (amount == 0) return 0;
  TRY(check_cue_room(state_));
  if (victim.kind == EntityKind::player)
    return hurt_player(state_, *state_.find_player(*seat_of(target)), hit, {});
  return hurt_enemy(state_, hit, victim.position).value_or(pack::Wound{}).health_lost;
}

Result<int> GameControls::heal(EntityId target, int amount) {
  TRY(check_between("the healing", amount, 0, max_game_points));
  const EntityView patient = TRY(existing_entity(state_, target, {EntityKind::player, EntityKind::enemy}));
  if (patient.kind == EntityKind::enemy) return state_.stage->enemies.heal(target, amount);
  return patient.down ? 0 : refill(state_.find_player(*seat_of(target))->health, amount, patient.max_health);
}

Result<int> GameControls::add_shield(EntityId player, int amount) {
  TRY(check_between("the shield", amount, 0, max_game_points));
  const EntityView view = TRY(existing_entity(state_, player, {EntityKind::player}));
  return view.down ? 0 : refill(state_.find_player(*seat_of(player))->shield, amount, view.max_shield);
}

Result<bool> GameControls::revive(EntityId player, int health, EntityId by) {
  TRY(check_between("the health", health, 1, max_game_points));
  const EntityView fallen = TRY(existing_entity(state_, player, {EntityKind::player}));
  if (!fallen.down) return false;
  TRY(check_cue_room(state_));
  const Result<Player*> helper = existing_player(state_, by);
  revive_player(state_, *state_.find_player(*seat_of(player)), std::min(health, fallen.max_health),
                helper ? *helper : nullptr);
  return true;
}

Status GameControls::stun(EntityId target, Ticks duration) {
  TRY(check_duration("a stun", duration));
  TRY(check_cue_room(state_));
  const EntityView victim = TRY(existing_entity(state_, target, {EntityKind::player, EntityKind::enemy}));
  if (victim.kind == EntityKind::enemy) {
    TRY(state_.stage->enemies.stun(target, duration));
  } else {
    Ticks& acts_from = state_.avatars[seat_of(target)->value].acts_from;
    acts_from = std::max(acts_from, now() + duration + Ticks{1});
  }
  state_.cue(CueKind::stun, {}, target, duration.count(), victim.position);
  return {};
}

}  // namespace packraid::session
