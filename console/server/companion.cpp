#include "console/server/companion.hpp"

#include <algorithm>

#include "sim/session/movement.hpp"

namespace packraid::console {
namespace {

using session::Player;

// A bot's aim is perfect, so it fires in bursts and not from afar, to leave the people something to do.
constexpr float firing_range_m = 18;
constexpr Ticks burst{18};
constexpr Ticks burst_period{48};

constexpr float escort_distance_m = 2.5F;
constexpr float corner_reached_m = 0.3F;

/// Null if none is `wanted`.
template <class Thing>
const Thing* nearest(const std::vector<Thing>& things, Vec3 to, auto wanted) {
  const Thing* best = nullptr;
  for (const Thing& thing : things) {
    const bool nearer =
        best == nullptr || glm::distance(thing.position, to) < glm::distance(best->position, to);
    if (nearer && wanted(thing)) best = &thing;
  }
  return best;
}

/// Each seat has its own side of the person that it follows.
Vec3 escort_post(const Player& person, Seat seat) {
  const float angle = 2.1F * static_cast<float>(seat.value);
  return person.position + Vec3(std::cos(angle), 0, std::sin(angle)) * escort_distance_m;
}

}  // namespace

session::Input Companion::decide(const wire::View& view, Seat seat, Seats people) {
  session::Input input{.viewed_tick = view.tick};
  const Player* self = view.player(seat);
  if (self == nullptr || self->down || view.phase != session::Phase::playing) return input;
  survey(view);

  const Vec3 here = self->position;
  const Vec3 eye = here + Vec3(0, rules_.player.eye_height, 0);
  const pack::Enemy* target = nearest_in_sight(view, eye);
  const auto go_and_use = [&](Vec3 thing) {
    input.move = step_toward(here, thing, rules_.player.interact_reach / 2);
    if (glm::distance(here, thing) < rules_.player.interact_reach) input.buttons |= session::button::interact;
  };
  const auto is_fallen = [](const Player& other) { return other.down && other.connected; };
  const auto is_person = [&](const Player& other) { return people[other.seat.value]; };

  if (const Player* fallen = nearest(view.players, here, is_fallen)) {
    go_and_use(fallen->position);
  } else if (const Player* person = nearest(view.players, here, is_person)) {
    input.move = step_toward(here, escort_post(*person, seat), 1.5F);
  } else if (target == nullptr && !view.enemies.empty()) {
    const pack::Enemy* quarry = nearest(view.enemies, here, [](const pack::Enemy&) { return true; });
    input.move = step_toward(here, quarry->position, 1);
  } else if (target == nullptr && view.core) {
    go_and_use(*view.core);
  }

  input.aim = target != nullptr ? middle_of(*target) - eye : Vec3(input.move.x, 0, input.move.y);
  const Ticks beat = (view.tick + burst * seat.value) % burst_period;
  if (target != nullptr && beat < burst) input.buttons |= session::button::fire;
  return input;
}

void Companion::survey(const wire::View& view) {
  const auto& level = plan_.stages.at(view.stage).level;
  if (terrain_ && terrain_->shared_level() == level &&
      std::ranges::equal(cover_, view.cover, {}, {}, &session::Cover::id))
    return;
  terrain_.emplace(level);
  while (!terrain_->cover().empty()) terrain_->remove_cover(terrain_->cover().front().id);
  cover_.clear();
  for (const session::Cover& piece : view.cover) {
    cover_.push_back(piece.id);
    std::ignore = terrain_->add_cover(piece.box);  // The server's terrain has taken the same piece.
  }
}

Vec3 Companion::middle_of(const pack::Enemy& enemy) const {
  return enemy.position + Vec3(0, rules_.enemies.at(enemy.type).height / 2, 0);
}

const pack::Enemy* Companion::nearest_in_sight(const wire::View& view, Vec3 eye) const {
  return nearest(view.enemies, eye, [&](const pack::Enemy& enemy) {
    return glm::distance(eye, enemy.position) < firing_range_m &&
           terrain_->line_of_sight(eye, middle_of(enemy));
  });
}

Vec2 Companion::step_toward(Vec3 from, Vec3 goal, float near_enough_m) {
  constexpr world::Agent agent = session::player_agent;
  const auto start = terrain_->project(agent, from);
  const auto end = start ? terrain_->project_reachable(agent, *start, goal, {.sideways_m = 4}) : std::nullopt;
  if (!end || terrain_->find_path(agent, *start, *end, path_) != world::PathOutcome::found) return {};
  if (path_.length_m <= near_enough_m) return {};
  for (const Vec3 corner : path_.corners) {
    if (flat_distance(corner, from) > corner_reached_m) return glm::normalize(flat(corner - from));
  }
  return {};
}

}  // namespace packraid::console
