#include "sim/pack/internal/attacks.hpp"

#include <algorithm>
#include <limits>

#include "sim/pack/internal/projectiles.hpp"
#include "sim/pack/internal/reach.hpp"
#include "sim/pack/internal/stalls.hpp"

namespace packraid::pack {
namespace {

/// A lunge needs this much room beyond reach to be worth its windup.
constexpr float shortest_lunge_m = 1;
/// And it carries this much further than its range, after a victim who backs away.
constexpr float lunge_overrun_m = 1;
/// A lunge is tried only if the floor lets it end this near the victim, beyond the radius that walls keep it
/// off.
constexpr float landing_slack_m = 0.2F;

void announce(EventKind kind, const Member& member, int amount, const TickContext& context) {
  context.events.push_back(
      {kind, member.id, member.active_attack->victim, amount, member.position(), member.active_attack->kind});
}

float distance_to(const Member& member, const Contact& contact) {
  return glm::distance(member.position(), contact.feet());
}

/// The player where the member saw it.
Target as_seen(const Contact& contact, const TickContext& context) {
  const Cylinder& body = context.player(contact.seat())->body;
  return {contact.seat(), {contact.feet(), body.radius, body.height}, contact.eye()};
}

bool is_in_reach(const Member& member, const Contact& contact, const TickContext& context) {
  return reaches(*member.type, member.position(), as_seen(contact, context).body, context.tactics);
}

void start(Member& member, const Contact& contact, AttackKind kind, const TickContext& context) {
  const BakedType& type = *member.type;
  const Ticks windup = kind == AttackKind::lunge ? type.lunge.windup : type.attack.windup;
  member.active_attack = ActiveAttack{Action::windup, kind, contact.seat(), context.now + windup,
                                      type.melee() ? 1 : type.attack.shots};
  member.attack_ready = context.now + type.attack.cooldown;
  if (kind == AttackKind::lunge) member.lunge_ready = context.now + type.lunge.cooldown;
  announce(EventKind::windup, member, windup.count(), context);
  context.audit.attacks.push_back({member.id, contact.seat(), kind, member.sight.sampled_at(),
                                   member.sight.sampled_from(), contact.eye()});
}

bool can_lunge(const Member& member, const Contact& contact, const TickContext& context) {
  const BakedType& type = *member.type;
  const float distance = distance_to(member, contact);
  const bool clear_run = member.halt == Halt::none && member.avoidance.side == 0;
  if (!clear_run || context.now < member.lunge_ready || distance > type.lunge.range ||
      distance < type.attack.reach + shortest_lunge_m || !is_decision_tick(context.now)) {
    return false;
  }
  const Vec2 leap = flat(contact.feet() - member.position());
  const world::NavPoint landing = context.terrain.move(type.agent, member.at, leap, member.areas);
  return glm::distance(landing.position, contact.feet()) < type.radius + landing_slack_m &&
         context.terrain.can_walk_straight(type.agent, member.at, landing, member.areas);
}

void attack_target(Member& member, Seat target, const TickContext& context) {
  if (!may_attack(member, context.now, target)) return;
  const Contact contact = *member.sight.contact(target);
  if (is_in_reach(member, contact, context)) {
    start(member, contact, member.type->attack.kind, context);
  } else if (member.type->melee() && can_lunge(member, contact, context)) {
    start(member, contact, AttackKind::lunge, context);
    member.flank.slot.reset();
    member.flank.done = true;
  }
}

/// The one attack that grace allows. It leaves the pack's target alone.
void strike_nearest_in_reach(Member& member, const TickContext& context) {
  std::optional<Contact> nearest;
  for (const Target& player : context.players) {
    if (!may_attack(member, context.now, player.seat)) continue;
    const Contact contact = *member.sight.contact(player.seat);
    if (!nearest || distance_to(member, contact) < distance_to(member, *nearest)) nearest = contact;
  }
  if (nearest && is_in_reach(member, *nearest, context)) {
    start(member, *nearest, AttackKind::strike, context);
  }
}

void strike(Member& member, const Contact& contact, const TickContext& context) {
  const Attack& blow = member.type->attack;
  const bool lands =
      reaches(*member.type, member.position(), context.player(contact.seat())->body, context.tactics);
  if (lands) note_success(member);
  announce(EventKind::strike, member, lands ? blow.damage : 0, context);
  if (lands) announce(EventKind::hit, member, blow.damage, context);
  member.active_attack.reset();
}

void leap(Member& member, const Contact& contact, const TickContext& context) {
  const Lunge& lunge = member.type->lunge;
  ActiveAttack& attack = *member.active_attack;
  attack.step = Action::lunge;
  attack.heading = direction_or(flat(contact.feet() - member.position()), member.facing);
  attack.due =
      context.now + std::max(Ticks{1}, from_seconds<Ticks>((lunge.range + lunge_overrun_m) / lunge.speed));
  announce(EventKind::launch, member, 0, context);
}

/// Sends a bolt or shell to where the player was seen. From then on it owes nothing to its shooter.
void launch(Roster& roster, Member& member, const Contact& contact, const TickContext& context) {
  const Attack& attack = member.type->attack;
  const Target target = as_seen(contact, context);
  std::optional<Projectile> shot;
  if (context.tactics.breaks_stalls) {
    shot = clear_shot(attack, member.eye(), target, aim_of(member, context.tactics), context);
    shot ? note_success(member) : note_blocked_shot(member, context);
  }
  if (!shot) shot = plain_shot(attack, member.eye(), target, context.now);
  shot->id = context.ids.next();
  shot->source = member.id;
  roster.projectiles.push_back(*shot);
}

void shoot(Roster& roster, Member& member, const Contact& contact, const TickContext& context) {
  ActiveAttack& attack = *member.active_attack;
  launch(roster, member, contact, context);
  announce(EventKind::launch, member, 0, context);
  attack.step = Action::burst;
  attack.due = context.now + member.type->attack.shot_gap;
  if (--attack.left == 0) member.active_attack.reset();
}

void continue_attack(Roster& roster, Member& member, const TickContext& context) {
  const ActiveAttack& attack = *member.active_attack;
  // Intents were resolved earlier in this tick, which cancelled every attack that has no contact.
  const Contact contact = member.sight.contact(attack.victim).value();
  if (attack.step == Action::lunge) {
    if (context.now < attack.due && member.halt == Halt::none) return;
    strike(member, contact, context);
    member.drop_route();
  } else if (context.now < attack.due) {
    return;
  } else if (attack.kind == AttackKind::strike) {
    strike(member, contact, context);
  } else if (attack.kind == AttackKind::lunge) {
    leap(member, contact, context);
  } else {
    shoot(roster, member, contact, context);
  }
}

}  // namespace

bool may_attack(const Member& member, Ticks now, Seat victim) {
  return member.sight.sees(victim) && !member.script && !member.stunned(now);
}

void cancel_attack(Member& member, const TickContext& context) {
  if (!member.active_attack) return;
  announce(EventKind::cancel, member, member.active_attack->left, context);
  member.active_attack.reset();
}

std::optional<Event> sum_attacks_on(const Roster& roster, const TickContext& context, Seat player) {
  Event hit{.kind = EventKind::hit, .player = player};
  const auto add = [&](EntityId source, AttackKind kind, int damage) {
    if (damage == 0) return;
    hit.source = source;
    hit.attack = kind;
    hit.amount += std::min(damage, std::numeric_limits<int>::max() - hit.amount);
  };
  for (const Member& member : roster.members) {
    if (member.active() && member.active_attack && member.active_attack->victim == player &&
        may_attack(member, context.now, player))
      add(member.id, member.active_attack->kind, member.type->attack.damage * member.active_attack->left);
  }
  for (const Projectile& shot : roster.projectiles)
    add(shot.source, shot.kind, damage_due(shot, player, context));
  return hit.amount > 0 ? std::optional(hit) : std::nullopt;
}

std::optional<world::NavPoint> place_to_attack_from(const Member& member, const Target& player,
                                                    const world::Terrain& terrain, const Tactics& tactics) {
  const BakedType& type = *member.type;
  const auto place = terrain.project_reachable(type.agent, member.at, player.body.feet, {}, member.areas);
  const bool serves = place && reaches(type, place->position, player.body, tactics) &&
                      terrain.line_of_sight(raised(place->position, type.eye_height), player.eye);
  return serves ? place : std::nullopt;
}

void run_attacks(Roster& roster, const TickContext& context) {
  for (Member& member : roster.members) {
    if (!member.active() || member.transit) continue;
    if (!member.active_attack && context.now >= member.attack_ready) {
      if (member.intent == Intent::engage) attack_target(member, *roster.packs[member.pack].target, context);
      if (member.intent == Intent::cover_grace && member.type->melee())
        strike_nearest_in_reach(member, context);
    }
    if (member.active_attack) continue_attack(roster, member, context);
  }
}

}  // namespace packraid::pack
