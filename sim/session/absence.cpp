#include "sim/session/absence.hpp"

#include <algorithm>
#include <utility>

#include "sim/pack/attacks.hpp"
#include "sim/pack/knowledge.hpp"
#include "sim/session/players.hpp"

namespace packraid::session {
namespace {

/// However far its packs have strayed, a player waits no more than this many times the rejoin delay.
constexpr int max_rejoin_delays = 4;

/// Null if none is left.
const pack::Member* nearest_member(const Game& game, std::size_t pack, Vec3 point) {
  const std::span<const pack::Member> members =
      std::as_const(game.stage->horde).members_of(game.stage->horde.packs[pack]);
  const auto nearest = std::ranges::min_element(members, {}, [&](const pack::Member& member) {
    return std::pair(!member.active(), glm::distance(member.position(), point));
  });
  return nearest != members.end() && nearest->active() ? &*nearest : nullptr;
}

void alert(const Game& game, std::size_t pack, const Player& player, Absence& absence) {
  const pack::Member* nearest = nearest_member(game, pack, player.position);
  if (nearest == nullptr) return;
  const float distance = glm::distance(nearest->position(), player.position);
  const auto known = std::ranges::find(absence.alerted, pack, &AlertedPack::pack);
  if (known == absence.alerted.end()) return absence.alerted.push_back({pack, distance});
  known->distance = std::min(known->distance, distance);
}

void alert_packs_in_sight(const Game& game, const Player& player, Absence& absence) {
  if (player.down) return;
  const pack::Horde& horde = game.stage->horde;
  const Vec3 eye = pack::raised(player.position, game.rules.player.eye_height);
  for (std::size_t i = 0; i < horde.packs.size(); ++i) {
    if (pack::could_see(horde, horde.packs[i], eye, game.stage->terrain)) alert(game, i, player, absence);
  }
}

/// Looks at the place of one absent player each decision, in turn, which costs no more than one more player.
void watch_one_absentee(Game& game) {
  const auto is_away = [](const Player& player) { return !player.connected; };
  const std::size_t count = game.leavers.size() + std::ranges::count_if(game.players, is_away);
  if (count == 0) return;
  std::size_t turn = game.now / pack::decision_interval % count;
  for (const Player& player : game.players) {
    if (is_away(player) && turn-- == 0)
      return alert_packs_in_sight(game, player, game.avatar(player).absence.value());
  }
  Leaver& leaver = game.leavers[turn];
  alert_packs_in_sight(game, leaver.player, leaver.avatar.absence.value());
}

void stop_clocks(Avatar& avatar) {
  for (Ticks* time : {&avatar.weapon_ready, &avatar.cover_ready, &avatar.hurt_at, &avatar.acts_from}) ++*time;
}

/// The rejoin delay, and the time that the pack needs to come as near as it has been.
Ticks delay_for(const Game& game, const pack::Member& nearest, const Player& player, float distance_before) {
  const Ticks delay = game.rules.player.rejoin_delay;
  const float strayed = glm::distance(nearest.position(), player.position) - distance_before;
  if (strayed <= 0 || nearest.breed->speed == 0) return delay;
  const double seconds = to_seconds(delay) + strayed / nearest.breed->speed;
  return from_seconds<Ticks>(std::min(seconds, to_seconds(max_rejoin_delays * delay)));
}

/// After a short drop some of what the hit stands for is still under way, and must not land twice.
void land_missed_hit(Game& game, Player& player, pack::Event hit) {
  pack::Horde& horde = game.stage->horde;
  pack::Field field = game.field();
  --field.now;  // Projectiles have yet to fly in this tick.
  for (pack::Member& member : horde.members) {
    if (member.alive && member.assault && member.assault->victim == player.seat)
      pack::cancel_attack(member, field);
  }
  if (const auto in_flight = pack::hit_under_way(horde, field, player.seat)) hit.amount -= in_flight->amount;
  if (hit.amount > 0) hurt_player(game, player, hit);
}

void end_absence(Game& game, Player& player) {
  Avatar& avatar = game.avatar(player);
  Absence absence = std::exchange(avatar.absence, std::nullopt).value();
  avatar.credit = {};
  if (game.phase != Phase::playing) return;
  if (absence.hit) land_missed_hit(game, player, *absence.hit);
  if (player.down) return;
  alert_packs_in_sight(game, player, absence);
  for (const auto& [pack, distance] : absence.alerted) {
    const pack::Member* nearest = nearest_member(game, pack, player.position);
    if (nearest == nullptr) continue;
    pack::notice_return(game.stage->horde.packs[pack], game.field(), player.seat, player.position);
    avatar.acts_from = std::max(avatar.acts_from, game.now + delay_for(game, *nearest, player, distance));
  }
}

}  // namespace

void begin_absence(Game& game, const Player& player) {
  Avatar& avatar = game.avatar(player);
  if (avatar.absence) return;  // It has not been back for a tick.
  Absence& absence = avatar.absence.emplace();
  if (game.phase != Phase::playing || player.down) return;

  pack::Horde& horde = game.stage->horde;
  if (std::exchange(avatar.walked, false))
    pack::hear(horde, game.field(), player.seat, player.position, game.rules.player.step_noise);
  absence.hit = pack::hit_under_way(horde, game.field(), player.seat);
  absence.alerted.reserve(horde.packs.size());
  for (std::size_t i = 0; i < horde.packs.size(); ++i) {
    if (pack::is_aware_of(horde, horde.packs[i], player.seat)) alert(game, i, player, absence);
  }
  for (const squad::Squad& squad : game.stage->squads) {
    if (squad.objective && squad.objective->entity == entity_of(player.seat))
      alert(game, squad.pack, player, absence);
  }
  alert_packs_in_sight(game, player, absence);
}

void track_absences(Game& game) {
  for (Leaver& leaver : game.leavers) stop_clocks(leaver.avatar);
  for (Player& player : game.players) {
    Avatar& avatar = game.avatar(player);
    if (!player.connected) stop_clocks(avatar);
    if (player.connected && avatar.absence) end_absence(game, player);
  }
  if (game.phase == Phase::playing && pack::is_decision_tick(game.now)) watch_one_absentee(game);
}

}  // namespace packraid::session
