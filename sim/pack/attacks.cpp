#include "sim/pack/attacks.hpp"

#include <algorithm>
#include <limits>

#include "sim/pack/projectiles.hpp"

namespace packraid::pack {
namespace {

/// A lunge needs this much room beyond reach to be worth its windup.
constexpr float shortest_lunge = 1;
/// And it carries this much further than its range, after a victim who backs away.
constexpr float lunge_overrun = 1;

void announce(EventKind kind, const Member& member, int amount, const Field& field) {
  field.events.push_back(
      {kind, member.id, member.assault->victim, amount, member.position(), member.assault->kind});
}

float distance_to(const Member& member, const Contact& contact) {
  return glm::distance(member.position(), contact.feet());
}

void start(Member& member, const Contact& contact, AttackKind kind, const Field& field) {
  const Breed& breed = *member.breed;
  const Ticks windup = kind == AttackKind::lunge ? breed.lunge.windup : breed.attack.windup;
  member.assault = Assault{Action::windup, kind, contact.seat(), field.now + windup,
                           breed.melee() ? 1 : breed.attack.shots};
  member.attack_ready = field.now + breed.attack.cooldown;
  if (kind == AttackKind::lunge) member.lunge_ready = field.now + breed.lunge.cooldown;
  announce(EventKind::windup, member, windup.count(), field);
  field.audit.attacks.push_back({member.id, contact.seat(), kind, member.sight.sampled_at(),
                                 member.sight.sampled_from(), contact.eye()});
}

bool can_lunge(const Member& member, const Contact& contact, const Field& field) {
  const Breed& breed = *member.breed;
  const float distance = distance_to(member, contact);
  const bool clear_run = member.halt == Halt::none && member.jostle.side == 0;
  if (!clear_run || field.now < member.lunge_ready || distance > breed.lunge.range ||
      distance < breed.attack.reach + shortest_lunge || !is_decision_tick(field.now)) {
    return false;
  }
  const Vec2 leap = flat(contact.feet() - member.position());
  const world::NavPoint landing = field.terrain.move(breed.agent, member.at, leap, member.areas);
  return glm::distance(landing.position, contact.feet()) < breed.radius + 0.2F &&
         field.terrain.can_walk_straight(breed.agent, member.at, landing, member.areas);
}

void attack_target(Member& member, Seat target, const Field& field) {
  if (!may_attack(member, field.now, target)) return;
  const Contact contact = *member.sight.contact(target);
  if (distance_to(member, contact) <= member.breed->attack.reach) {
    start(member, contact, member.breed->attack.kind, field);
  } else if (member.breed->melee() && can_lunge(member, contact, field)) {
    start(member, contact, AttackKind::lunge, field);
    member.flank.slot.reset();
    member.flank.done = true;
  }
}

/// The one attack that grace allows. It leaves the pack's target alone.
void strike_nearest_in_reach(Member& member, const Field& field) {
  std::optional<Contact> nearest;
  for (const Quarry& player : field.players) {
    if (!may_attack(member, field.now, player.seat)) continue;
    const Contact contact = *member.sight.contact(player.seat);
    if (!nearest || distance_to(member, contact) < distance_to(member, *nearest)) nearest = contact;
  }
  if (nearest && distance_to(member, *nearest) <= member.breed->attack.reach) {
    start(member, *nearest, AttackKind::strike, field);
  }
}

bool is_within(const Member& member, Seat victim, float distance, const Field& field) {
  const Quarry* player = field.player(victim);
  return player != nullptr && glm::distance(member.position(), player->body.feet) <= distance;
}

void strike(Member& member, const Contact& contact, const Field& field) {
  const Attack& blow = member.breed->attack;
  const bool lands = is_within(member, contact.seat(), blow.reach, field);
  announce(EventKind::strike, member, lands ? blow.damage : 0, field);
  if (lands) announce(EventKind::hit, member, blow.damage, field);
  member.assault.reset();
}

void leap(Member& member, const Contact& contact, const Field& field) {
  const Lunge& lunge = member.breed->lunge;
  Assault& assault = *member.assault;
  assault.step = Action::lunge;
  assault.heading = direction_or(flat(contact.feet() - member.position()), member.facing);
  assault.due =
      field.now + std::max(Ticks{1}, from_seconds<Ticks>((lunge.range + lunge_overrun) / lunge.speed));
  announce(EventKind::launch, member, 0, field);
}

void shoot(Horde& horde, Member& member, const Contact& contact, const Field& field) {
  Assault& assault = *member.assault;
  launch(horde, member, contact, field);
  announce(EventKind::launch, member, 0, field);
  assault.step = Action::burst;
  assault.due = field.now + member.breed->attack.shot_gap;
  if (--assault.left == 0) member.assault.reset();
}

void carry_on(Horde& horde, Member& member, const Field& field) {
  const Assault& assault = *member.assault;
  // Intents were resolved earlier in this tick, which cancelled every attack that has no contact.
  const Contact contact = member.sight.contact(assault.victim).value();
  if (assault.step == Action::lunge) {
    if (field.now < assault.due && member.halt == Halt::none) return;
    strike(member, contact, field);
    member.drop_route();
  } else if (field.now < assault.due) {
    return;
  } else if (assault.kind == AttackKind::strike) {
    strike(member, contact, field);
  } else if (assault.kind == AttackKind::lunge) {
    leap(member, contact, field);
  } else {
    shoot(horde, member, contact, field);
  }
}

}  // namespace

bool may_attack(const Member& member, Ticks now, Seat victim) {
  return member.sight.sees(victim) && !member.script && !member.stunned(now);
}

void cancel_attack(Member& member, const Field& field) {
  if (!member.assault) return;
  announce(EventKind::cancel, member, member.assault->left, field);
  member.assault.reset();
}

std::optional<Event> hit_under_way(const Horde& horde, const Field& field, Seat player) {
  Event hit{.kind = EventKind::hit, .player = player};
  const auto add = [&](EntityId source, AttackKind kind, int damage) {
    if (damage == 0) return;
    hit.source = source;
    hit.attack = kind;
    hit.amount += std::min(damage, std::numeric_limits<int>::max() - hit.amount);
  };
  for (const Member& member : horde.members) {
    if (member.active() && member.assault && member.assault->victim == player &&
        may_attack(member, field.now, player))
      add(member.id, member.assault->kind, member.breed->attack.damage * member.assault->left);
  }
  for (const Projectile& shot : horde.projectiles)
    add(shot.source, shot.kind, damage_due(shot, player, field));
  return hit.amount > 0 ? std::optional(hit) : std::nullopt;
}

void attack(Horde& horde, const Field& field) {
  for (Member& member : horde.members) {
    if (!member.active()) continue;
    if (!member.assault && field.now >= member.attack_ready) {
      if (member.intent == Intent::engage) attack_target(member, *horde.packs[member.pack].target, field);
      if (member.intent == Intent::cover_grace && member.breed->melee())
        strike_nearest_in_reach(member, field);
    }
    if (member.assault) carry_on(horde, member, field);
  }
}

}  // namespace packraid::pack
