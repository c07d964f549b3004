#pragma once

#include <cstdint>
#include <optional>

#include "sim/core/entity.hpp"
#include "sim/core/vec.hpp"
#include "sim/pack/rules.hpp"

// What enemies did in a step, for the game to apply and show.
namespace packraid::pack {

enum class EventKind : std::uint8_t {
  windup,      ///< The source starts an attack on the player. Amount: ticks until it is let go.
  cancel,      ///< It gives up what was left of the attack. Amount: the strikes or shots withheld.
  launch,      ///< A bolt or shell leaves it, or its lunge starts.
  strike,      ///< Its melee blow falls. Amount: the damage, or 0 for a miss.
  impact,      ///< Its projectile ends at the position, on the player if there is one.
  hit,         ///< The player is to take the amount in damage. A game must act on it.
  lost_sight,  ///< A pack no longer sees the player, last seen at the position. There is no source.
  /// The source opens the shut door whose number is the amount, which the game does for it with
  /// `Terrain::set_door_open`. Only types with `opens_doors` do.
  open_door,
};

struct Event {
  EventKind kind{};
  EntityId source;  ///< The member. It may have died since it fired.
  std::optional<Seat> player;
  int amount = 0;
  Vec3 position{};
  AttackKind attack{};
};

/// A squad's leader emptied a container or corpse, and now carries the items.
struct Looting {
  EntityId member;
  EntityId stash;
  int items = 0;
  Vec3 position{};  ///< Of the member.
};

}  // namespace packraid::pack
