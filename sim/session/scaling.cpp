#include "sim/session/scaling.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string_view>

#include "sim/core/entity.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::session {
namespace {

Status check_percent(std::string_view name, int percent, int min, int max) {
  if (percent >= min && percent <= max) return {};
  return fail("BAD_REQUEST", "{} is {} percent, and must be from {} to {}", name, percent, min, max);
}

}  // namespace

Status check_loadout(const Rules& rules, const Loadout& loadout) {
  TRY(check_percent("a loadout's health", loadout.health_percent, 1, max_loadout_percent));
  TRY(check_percent("a loadout's shield", loadout.shield_percent, 0, max_loadout_percent));
  TRY(check_percent("a loadout's damage", loadout.damage_percent, 1, max_loadout_percent));
  for (std::size_t slot = 0; slot < rules.weapons.size(); ++slot) {
    if (carries(loadout, slot)) return {};
  }
  return fail("BAD_REQUEST", "a loadout must carry at least one of the {} weapons", rules.weapons.size());
}

Status check_party_scaling(std::span<const PartyScale> scaling) {
  if (scaling.size() > max_seats) {
    return fail("BAD_REQUEST", "party scaling has {} sizes of party; the limit is {}", scaling.size(),
                max_seats);
  }
  for (const auto& [health, damage] : scaling) {
    TRY(check_percent("the enemies' health", health, 1, max_party_scale_percent));
    TRY(check_percent("the enemies' damage", damage, 1, max_party_scale_percent));
  }
  return {};
}

bool carries(const Loadout& loadout, std::size_t slot) {
  if (slot >= std::numeric_limits<std::uint32_t>::digits) return loadout.weapons == Loadout{}.weapons;
  return (loadout.weapons >> slot & 1U) != 0;
}

int max_health(const PlayerRules& rules, const Loadout& loadout) {
  return scale_points(rules.health, loadout.health_percent);
}

int max_shield(const PlayerRules& rules, const Loadout& loadout) {
  return scale_points(rules.shield, loadout.shield_percent);
}

PartyScale scale_for_party(std::span<const PartyScale> scaling, std::size_t players) {
  if (scaling.empty()) return {};
  const auto& [health, damage] = scaling[std::clamp<std::size_t>(players, 1, scaling.size()) - 1];
  return {std::clamp(health, 1, max_party_scale_percent), std::clamp(damage, 1, max_party_scale_percent)};
}

int scale_points(int points, int numerator, int denominator) {
  if (points <= 0 || numerator <= 0) return 0;
  const std::int64_t scaled = std::int64_t{points} * numerator / denominator;
  return static_cast<int>(std::clamp<std::int64_t>(scaled, 1, std::numeric_limits<int>::max()));
}

}  // namespace packraid::session
