#include "sim/pack/internal/contact.hpp"

namespace packraid::pack {

Look look_at(Vec3 point, const Viewpoint& view, const world::Terrain& terrain) {
  const Vec3 line = point - view.eye;
  if (glm::dot(line, line) > squared(view.range)) return Look::out_of_range;
  if (view.min_cosine > -1 && glm::dot(flat(line), view.facing) < view.min_cosine * glm::length(flat(line))) {
    return Look::out_of_view;
  }
  return terrain.line_of_sight(view.eye, point) ? Look::seen : Look::blocked;
}

void Sight::sample(const Viewpoint& view, std::span<const Target> players, const world::Terrain& terrain,
                   Ticks now) {
  withdraw_all();
  eye_ = view.eye;
  sampled_at_ = now;
  for (const Target& player : players) {
    looks_[player.seat.value] = look_at(player.eye, view, terrain);
    if (!sees(player.seat)) continue;
    seen_ |= 1U << player.seat.value;
    glimpses_[player.seat.value] = {player.body.feet, player.eye.y};
  }
}

void Sight::withdraw(Seat seat) {
  looks_[seat.value] = Look::absent;
  seen_ &= ~(1U << seat.value);
}

void Sight::withdraw_all() {
  looks_.fill(Look::absent);
  seen_ = 0;
}

}  // namespace packraid::pack
