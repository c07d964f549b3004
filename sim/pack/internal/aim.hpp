#pragma once

#include "sim/pack/internal/roster.hpp"

// How a bolt or shell is sent, so that it gets to a player who stands still.
namespace packraid::pack {

/// How far a shooter departs from its plain shot to get past what is in the way.
enum class Aim : std::uint8_t {
  plain,     ///< A bolt at the eye, a shell at the feet.
  careful,   ///< Any part of the body, and a shell on a flatter or higher arc.
  straight,  ///< Even a shell as flat as the line of sight, however fast that makes it.
};

/// The plain shot from `from`, with no id or source yet.
Projectile plain_shot(const Attack& attack, Vec3 from, const Target& target, Ticks now);

/// The first shot that `aim` allows and that would hurt the target where it stands, if any would.
std::optional<Projectile> clear_shot(const Attack& attack, Vec3 from, const Target& target, Aim aim,
                                     const TickContext& context);

}  // namespace packraid::pack
