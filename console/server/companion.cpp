#include "console/server/companion.hpp"

#include <algorithm>

#include "netsim/bots/skills/route.hpp"
#include "netsim/bots/skills/targeting.hpp"

namespace packraid::console {
namespace {

using session::Player;

// A bot's aim is perfect, so it fires in bursts and not from afar, to leave the people something to do.
constexpr float firing_range_m = 18;
constexpr Ticks burst{18};
constexpr Ticks burst_period{48};

constexpr float escort_distance_m = 2.5F;
constexpr float corner_reached_m = 0.3F;

/// Each seat has its own side of the person that it follows.
Vec3 escort_post(const Player& person, Seat seat) {
  const float angle = 2.1F * static_cast<float>(seat.value);
  return person.position + Vec3(std::cos(angle), 0, std::sin(angle)) * escort_distance_m;
}

}  // namespace

/// The first that it carries which does damage.
std::uint8_t Companion::choose_weapon(const v1::Party::Member& member) const {
  for (const std::uint32_t slot : member.weapons()) {
    if (rules_.weapons.at(slot).damage > 0) return slot;
  }
  return member.weapons().empty() ? 0 : member.weapons(0);
}

session::Input Companion::decide(const wire::View& view, const v1::Party::Member& member, Seats people) {
  const Seat seat{static_cast<std::uint8_t>(member.seat())};
  session::Input input{.weapon = choose_weapon(member), .viewed_tick = view.tick};
  const Player* self = view.player(seat);
  if (self == nullptr || self->down || view.phase != session::Phase::playing) return input;
  prediction_.reconcile(view, seat, 0);
  if (!prediction_.ready()) return input;

  const Vec3 here = self->position;
  const netsim::Targeting targeting(rules_, prediction_.terrain(), here);
  const float range_m = std::min(firing_range_m, rules_.weapons.at(input.weapon).range);
  const pack::Enemy* target = targeting.nearest_to_hit(view.enemies, range_m);
  const auto go_and_use = [&](Vec3 thing) {
    input.move = step_toward(here, thing, rules_.player.interact_reach / 2);
    if (glm::distance(here, thing) < rules_.player.interact_reach) input.buttons |= session::button::interact;
  };
  const auto distance_m = [&](const Player& other) { return glm::distance(other.position, here); };
  const auto is_fallen = [](const Player& other) { return other.down && other.connected; };
  const auto is_person = [&](const Player& other) { return people[other.seat.value]; };

  if (const Player* fallen = netsim::nearest_of(view.players, distance_m, is_fallen)) {
    go_and_use(fallen->position);
  } else if (const Player* person = netsim::nearest_of(view.players, distance_m, is_person)) {
    input.move = step_toward(here, escort_post(*person, seat), 1.5F);
  } else if (target == nullptr && !view.enemies.empty()) {
    input.move = step_toward(here, targeting.nearest(view.enemies)->position, 1);
  } else if (target == nullptr && view.core) {
    go_and_use(*view.core);
  }

  input.aim = target != nullptr ? targeting.aim_at(*target) : Vec3(input.move.x, 0, input.move.y);
  const Ticks beat = (view.tick + burst * seat.value) % burst_period;
  if (target != nullptr && beat < burst) input.buttons |= session::button::fire;
  return input;
}

/// It steers from frames, which are a little old, so it cannot keep to corners as closely as a netsim::Route.
Vec2 Companion::step_toward(Vec3 from, Vec3 goal, float near_enough_m) {
  if (!netsim::find_player_path(prediction_.terrain(), from, goal, path_, {.sideways_m = 4})) return {};
  if (path_.length_m <= near_enough_m) return {};
  for (const Vec3 corner : path_.corners) {
    if (flat_distance(corner, from) > corner_reached_m) return glm::normalize(flat(corner - from));
  }
  return {};
}

}  // namespace packraid::console
