#include "netsim/bots/skills/targeting.hpp"

namespace packraid::netsim {

bool Targeting::can_hit(const pack::Enemy& enemy, float range_m) const {
  return distance_m(enemy) < range_m && terrain_.line_of_sight(eye_, middle_of(enemy));
}

const pack::Enemy* Targeting::nearest(std::span<const pack::Enemy> enemies, std::string_view type) const {
  return nearest_of(
      enemies, [&](const pack::Enemy& enemy) { return distance_m(enemy); },
      [&](const pack::Enemy& enemy) { return has_type(enemy, type); });
}

const pack::Enemy* Targeting::nearest_to_hit(std::span<const pack::Enemy> enemies, float range_m,
                                             std::string_view type) const {
  return nearest_of(
      enemies, [&](const pack::Enemy& enemy) { return distance_m(enemy); },
      [&](const pack::Enemy& enemy) { return has_type(enemy, type) && can_hit(enemy, range_m); });
}

Vec3 Targeting::middle_of(const pack::Enemy& enemy) const {
  return enemy.position + Vec3(0, rules_.enemies.at(enemy.type).height / 2, 0);
}

bool Targeting::has_type(const pack::Enemy& enemy, std::string_view type) const {
  return type.empty() || rules_.enemies.at(enemy.type).name == type;
}

}  // namespace packraid::netsim
