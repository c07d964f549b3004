#pragma once

#include <bit>

#include "sim/pack/internal/roster.hpp"

// Who is near whom. In a throng the answers follow no pattern, so this code avoids branching on them.
namespace packraid::pack {

/// Bodies with a wider gap than this are not neighbours. Two members at 8 m/s close it between decisions.
constexpr float neighbourhood_m = 1.6F;

/// `a && b`, without a branch.
constexpr bool both(bool a, bool b) { return (static_cast<int>(a) & static_cast<int>(b)) != 0; }

/// Notes each member's nearest neighbours, which holds until the next decision.
void find_neighbours(Roster& roster);

/// Whether the other is at, or waits for, the kind of place that this melee member is after. Such a one is
/// never squeezed past.
bool queues_behind(const Member& member, const Member& other);

/// Someone to keep clear of. A crowd has room for many, which it leaves uninitialised.
struct Neighbour {
  Vec2 offset;  ///< From the member.
  float spacing;
  const Member* member;  ///< Null for a player.
};

/// Some of a crowd's bodies, in order: a range over the bits of a mask.
struct Neighbours {
  const Neighbour* all;
  std::uint32_t mask;

  Neighbours begin() const { return *this; }
  Neighbours end() const { return {all, 0}; }
  const Neighbour& operator*() const { return all[std::countr_zero(mask)]; }
  void operator++() { mask &= mask - 1; }
  friend bool operator==(const Neighbours&, const Neighbours&) = default;
};

/// The bodies near one member, until it or they move.
class Crowd {
 public:
  Crowd(const Member& member, const Roster& roster, const TickContext& context);

  std::span<const Neighbour> bodies() const { return {bodies_.data(), count_}; }

  template <class Test>
  Neighbours those(Test passes) const {
    std::uint32_t mask = 0;
    for (std::size_t i = 0; i < count_; ++i) mask |= static_cast<std::uint32_t>(passes(bodies_[i])) << i;
    return {bodies_.data(), mask};
  }

 private:
  static constexpr std::size_t max_bodies = max_seats + AvoidanceState::max_neighbours;
  static_assert(max_bodies <= 32);

  std::array<Neighbour, max_bodies> bodies_;
  std::size_t count_ = 0;
};

}  // namespace packraid::pack
