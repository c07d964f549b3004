#include "sim/session/internal/absence.hpp"

#include <algorithm>
#include <utility>

#include "sim/session/internal/expect.hpp"
#include "sim/session/internal/harm.hpp"
#include "sim/session/internal/moving.hpp"
#include "sim/session/movement.hpp"

namespace packraid::session {
namespace {

/// However far its packs have strayed, a player waits no more than this many times the rejoin delay.
constexpr int max_rejoin_delays = 4;

/// Null if none is left.
const pack::Body* nearest_member(const SessionState& state, std::size_t pack, Vec3 point) {
  const std::span<const pack::Body> members = state.stage->enemies.bodies_of(pack);
  const auto nearest = std::ranges::min_element(members, {}, [&](const pack::Body& member) {
    return std::pair(!member.active(), glm::distance(member.shape.feet, point));
  });
  return nearest != members.end() && nearest->active() ? &*nearest : nullptr;
}

void alert(const SessionState& state, std::size_t pack, const Player& player, Absence& absence) {
  const pack::Body* nearest = nearest_member(state, pack, player.position);
  if (nearest == nullptr) return;
  const float distance = glm::distance(nearest->shape.feet, player.position);
  const auto known = std::ranges::find(absence.alerted, pack, &AlertedPack::pack);
  if (known == absence.alerted.end()) return absence.alerted.push_back({pack, distance});
  known->distance = std::min(known->distance, distance);
}

void alert_packs_in_sight(const SessionState& state, const Player& player, Absence& absence) {
  if (player.down) return;
  const pack::Enemies& enemies = state.stage->enemies;
  const Vec3 eye = eye_of(state.rules.player, player);
  for (std::size_t i = 0; i < enemies.pack_count(); ++i) {
    if (enemies.could_see(i, eye)) alert(state, i, player, absence);
  }
}

/// Looks at the place of one absent player each decision, in turn, which costs no more than one more player.
void watch_one_absentee(SessionState& state) {
  const auto is_away = [](const Player& player) { return !player.connected; };
  const std::size_t count = state.leavers.size() + std::ranges::count_if(state.players, is_away);
  if (count == 0) return;
  std::size_t turn = state.now / pack::decision_interval % count;
  for (const Player& player : state.players) {
    if (is_away(player) && turn-- == 0)
      return alert_packs_in_sight(state, player, state.avatar(player).absence.value());
  }
  Leaver& leaver = state.leavers[turn];
  alert_packs_in_sight(state, leaver.player, leaver.avatar.absence.value());
}

void stop_clocks(Avatar& avatar) {
  for (Ticks* time : {&avatar.weapon_ready, &avatar.cover_ready, &avatar.hurt_at, &avatar.acts_from}) ++*time;
}

/// The rejoin delay, and the time that the pack needs to come as near as it has been.
Ticks delay_for(const SessionState& state, const pack::Body& nearest, const Player& player,
                float distance_before) {
  const Ticks delay = state.rules.player.rejoin_delay;
  const float strayed = glm::distance(nearest.shape.feet, player.position) - distance_before;
  const float speed = state.rules.enemies[nearest.type].speed;
  if (strayed <= 0 || speed == 0) return delay;
  const double seconds = to_seconds(delay) + strayed / speed;
  return from_seconds<Ticks>(std::min(seconds, to_seconds(max_rejoin_delays * delay)));
}

/// After a short drop some of what the hit stands for is still under way, and must not land twice.
void land_missed_hit(SessionState& state, Player& player, pack::Event hit) {
  pack::Enemies& enemies = state.stage->enemies;
  enemies.cancel_attacks_on(player.seat);
  if (const auto in_flight = enemies.hit_under_way(player.seat)) hit.amount -= in_flight->amount;
  if (hit.amount > 0) hurt_player(state, player, hit);
}

void end_absence(SessionState& state, Player& player) {
  Avatar& avatar = state.avatar(player);
  Absence absence = std::exchange(avatar.absence, std::nullopt).value();
  avatar.credit = {};
  if (state.phase != Phase::playing) return;
  if (absence.hit) land_missed_hit(state, player, *absence.hit);
  if (player.down) return;
  alert_packs_in_sight(state, player, absence);
  for (const auto& [pack, distance] : absence.alerted) {
    const pack::Body* nearest = nearest_member(state, pack, player.position);
    if (nearest == nullptr) continue;
    expect(state.stage->enemies.alert(pack, player.seat, player.position));
    avatar.acts_from = std::max(avatar.acts_from, state.now + delay_for(state, *nearest, player, distance));
  }
}

}  // namespace

void begin_absence(SessionState& state, const Player& player) {
  Avatar& avatar = state.avatar(player);
  if (avatar.absence) return;  // It has not been back for a tick.
  Absence& absence = avatar.absence.emplace();
  if (state.phase != Phase::playing || player.down) return;

  pack::Enemies& enemies = state.stage->enemies;
  if (std::exchange(avatar.walked, false))
    expect(enemies.noise(player.seat, player.position, step_noise_of(state.rules.player, player)));
  absence.hit = enemies.hit_under_way(player.seat);
  absence.alerted.reserve(enemies.pack_count());
  for (std::size_t i = 0; i < enemies.pack_count(); ++i) {
    if (enemies.is_aware_of(i, player.seat)) alert(state, i, player, absence);
  }
  for (std::size_t i = 0; i < enemies.pack_count(); ++i) {
    if (enemies.is_hunting(i, player.seat)) alert(state, i, player, absence);
  }
  alert_packs_in_sight(state, player, absence);
}

void track_absences(SessionState& state) {
  for (Leaver& leaver : state.leavers) stop_clocks(leaver.avatar);
  for (Player& player : state.players) {
    Avatar& avatar = state.avatar(player);
    if (!player.connected) stop_clocks(avatar);
    if (player.connected && avatar.absence) end_absence(state, player);
  }
  if (state.phase == Phase::playing && pack::is_decision_tick(state.now)) watch_one_absentee(state);
}

}  // namespace packraid::session
