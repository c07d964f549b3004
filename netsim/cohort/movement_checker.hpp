#pragma once

#include <bitset>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "netsim/scenario/snapshot.hpp"
#include "sim/session/rules.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::netsim {

/// The server's state before and after one tick.
struct TickChange {
  const Snapshot& before;
  const Snapshot& now;
  const world::Terrain& terrain_before;
  const world::Terrain& terrain;
  std::bitset<max_seats> placed;  ///< The players whom the game's rules have put somewhere, by seat.
};

/// "[1.00, 0.00, -2.50]"
std::string text_of(Vec3 point);

/// Judges where everyone in one session is, and how it got there. It goes by positions, rays and the numbers
/// in the rules, so that a fault of the controller or of a path is not simply repeated.
class MovementChecker {
 public:
  /// `rules` must outlive it.
  explicit MovementChecker(const session::Rules& rules);

  // For everyone after each tick, in the order of ticks. Each says what is wrong, or is empty.
  std::string fault_of(const session::Player& player, const TickChange& change);
  std::string fault_of(const pack::Enemy& member, const TickChange& change);

 private:
  /// The numbers that bound a player's moves, in metres and seconds.
  struct Limits {
    float walk_speed = 0;
    float sprint_speed = 0;
    float crouch_speed = 0;
    float climb_speed = 0;
    float dash_speed = 0;
    float jump_speed = 0;
    float gravity = INFINITY;

    /// Makes them allow what `other` allows too.
    void widen(const Limits& other);
    float speed_of(const session::Stance& stance) const;
  };

  /// Of a player since it last stood on something.
  struct Flight {
    float from_y = 0;
    Ticks without_falling{};
    Limits limits;  ///< All that it has had meanwhile.
  };

  /// Of the mission, or those that its rules have given the player, for the steps of one tick.
  Limits limits_of(const session::Player& before, const session::Player& now) const;
  std::string fault_in_step(const session::Player& before, const session::Player& now, int steps,
                            const TickChange& change) const;
  std::string fault_in_flight(const session::Player& before, const session::Player& now, int steps,
                              const world::Terrain& terrain);
  bool is_supported(const session::Player& player, const world::Terrain& terrain) const;
  bool is_on_link(const pack::Enemy& member, const world::Level& level, world::Agent agent);
  bool has_footing(const pack::Enemy& member, const world::Terrain& terrain, world::Agent agent);

  const session::Rules& rules_;
  std::optional<movement::Rules> controller_;
  std::map<Seat, Flight> flights_;
  std::map<EntityId, world::Agent> agents_on_foot_;  ///< Of each member, when it last was on no link.
  std::map<std::pair<const world::Level*, world::Agent>, std::vector<world::Link>> links_;
};

}  // namespace packraid::netsim
