#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/core/random.hpp"
#include "sim/session/input.hpp"
#include "sim/session/views.hpp"

// The fight that sessions are loaded with, over a network or in a benchmark.
namespace packraid::netsim {

/// A setup in which packs of four, of every attack kind, hunt `peers` players through the yard. Only health
/// differs from the shipped game: there is so much that nobody dies or falls.
std::string skirmish_setup(int peers, int enemies);

/// A player that never stops running, and fires at the nearest enemy. It needs no level, so it costs little.
class Skirmisher {
 public:
  explicit Skirmisher(Random random) : random_(random) {}

  /// Call once for each tick, with the latest that the player has seen.
  session::Input next_input(const session::Player& self, std::span<const pack::Enemy> enemies, Ticks seen);

 private:
  Random random_;
  Vec2 heading_{};
  Ticks until_turn_{};
  Vec3 checked_at_{};
};

/// Evidence that a fight went on.
struct Activity {
  std::int64_t enemy_attacks = 0;
  std::int64_t shots = 0;
  std::int64_t hits = 0;  ///< Of shots, on enemies.
  double enemy_metres = 0;
  double player_metres = 0;

  void count(std::span<const session::Cue> cues);
};

/// Measures how far the entities of one list move from each look to the next.
class Odometer {
 public:
  /// The metres that all have moved since the last call, or 0 if their number has changed.
  template <class Entities>
  double advance(const Entities& entities) {
    const bool comparable = entities.size() == last_.size();
    last_.resize(entities.size());
    double metres = 0;
    for (std::size_t i = 0; i < last_.size(); ++i) {
      metres += flat_distance(last_[i], entities[i].position);
      last_[i] = entities[i].position;
    }
    return comparable ? metres : 0;
  }

 private:
  std::vector<Vec3> last_;
};

}  // namespace packraid::netsim
