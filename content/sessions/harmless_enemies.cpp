#include "content/sessions/harmless_enemies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

/// Bodies stop a little short of touching.
constexpr float min_reach_to_spare_m = 0.005F;
/// It may still get a blow in while it passes a player.
constexpr std::string_view from_its_distance = " from the distance that it seeks";

struct Hindrance {
  std::vector<std::string_view> keys;  ///< Those of the type that can mend it, the likeliest first.
  std::string reason;
  std::string_view when{};  ///< Empty if it can never hit.

  friend bool operator==(const Hindrance&, const Hindrance&) = default;
};

std::optional<Hindrance> hindrance_of(const pack::EnemyType& type, const session::PlayerRules& player) {
  const float nearest = type.radius + player.radius;
  if (type.attack.reach < nearest + min_reach_to_spare_m) {
    return Hindrance{{"reach", "radius"},
                     fmt::format("its reach of {:g} m counts from its middle, and its radius and a player's "
                                 "keep them {:g} m apart",
                                 type.attack.reach, nearest),
                     " without touching it"};
  }
  const float eye_gap = type.eye_height - player.eye_height;
  if (type.sight_range < std::hypot(nearest, eye_gap)) {
    return Hindrance{
        {"sight_range"},
        fmt::format("it attacks only what it sees, and its sight_range is {:g} m", type.sight_range)};
  }
  if (type.attack.damage == 0) return Hindrance{{"damage"}, "its damage is 0"};
  if (type.speed > 0 && type.stopping_distance > type.sight_range) {
    return Hindrance{{"stopping_distance", "sight_range"},
                     fmt::format("its stopping_distance of {:g} m is beyond its sight_range of {:g} m",
                                 type.stopping_distance, type.sight_range),
                     from_its_distance};
  }
  const float farthest = std::min(type.attack.reach, type.sight_range);
  if (type.speed > 0 && !type.melee() && type.retreat_distance > farthest) {
    return Hindrance{{"retreat_distance", "reach", "sight_range"},
                     fmt::format("its retreat_distance of {:g} m is beyond the {:g} m at which it can see "
                                 "and reach a player",
                                 type.retreat_distance, farthest),
                     from_its_distance};
  }
  return std::nullopt;
}

}  // namespace

void warn_of_harmless_enemies(const Table& root, const session::Rules& rules, const session::Rules& before) {
  for (const pack::EnemyType& type : rules.enemies) {
    const std::optional<Hindrance> hindrance = hindrance_of(type, rules.player);
    const auto old = std::ranges::find(before.enemies, type.name, &pack::EnemyType::name);
    if (!hindrance || (old != before.enemies.end() && hindrance_of(*old, before.player) == hindrance))
      continue;
    const Table written = root.table("enemies").table(type.name);
    const auto key = std::ranges::find_if(hindrance->keys, [&](auto name) { return written.has(name); });
    written.warn(key != hindrance->keys.end() ? *key : hindrance->keys.front(),
                 fmt::format("{} cannot hit a player{}: {}", in_quotes(type.name), hindrance->when,
                             hindrance->reason));
  }
}

}  // namespace packraid::content
