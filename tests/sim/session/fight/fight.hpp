#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "content/sessions/load.hpp"
#include "sim/session/session.hpp"
#include "sim/world/terrain.hpp"
#include "tests/sim/world/builder/level_builder.hpp"

namespace packraid::testing {

inline Seat seat_at(int seat) { return {static_cast<std::uint8_t>(seat)}; }
/// Who has that seat when a `Fight` starts.
inline ParticipantId participant_at(int seat) { return {static_cast<std::uint32_t>(seat + 1)}; }

/// Level floor from -30 to 30.
LevelBuilder open_field();

const content::SessionContent& shipped_content();

/// One stage of the shipped game, as a setup would change it.
struct Scene {
  LevelBuilder level = open_field();
  std::vector<Vec3> players{{0, 0, 0}};
  std::string packs;   ///< Inline tables, with commas between.
  std::string tuning;  ///< Dotted keys, a line each.
  bool mortal = false;
  std::uint64_t seed = 1;
};

/// One enemy with 1,000 health that neither sees nor moves.
Scene dummy_at(const std::string& at, const std::string& tuning = "");

/// A session with scripted players. Enemies are numbered as they are written. After every tick it checks the
/// rules that always hold, and throws if one is broken.
class Fight {
 public:
  explicit Fight(const Scene& scene);
  Fight(session::Session started, int players);

  /// What the player holds, tick after tick.
  session::Input& hands(int seat) { return hands_.at(seat); }
  /// Walks there by the shortest way, over the coming ticks.
  void walk(int seat, Vec3 to);
  bool is_walking(int seat) const { return !ways_.at(seat).empty(); }
  /// Holds a button for one tick, aiming at a point.
  void press(int seat, std::uint8_t button, Vec3 at);
  void shoot(int seat, int index, std::uint8_t weapon = 0);
  /// Places cover toward a point.
  void hide(int seat, Vec3 from) { press(seat, session::button::place_cover, from); }

  void tick();
  void run(double seconds);
  /// Whether it came true in time.
  bool run_until(const std::function<bool()>& condition, double seconds);
  bool run_until_cue(session::CueKind kind, double seconds);

  const session::Player& player(int seat) const;
  /// Throws if it is dead.
  const pack::Enemy& enemy(int index) const;
  bool is_alive(int index) const;
  pack::Explanation why(int index) const { return session.explain(enemy(index).id).value(); }
  float distance(int index, int seat) const {
    return glm::distance(enemy(index).position, player(seat).position);
  }
  /// Metres, since the start or `clear_records`.
  float walked(int index) const;
  /// Cues since then, from any source or from one enemy.
  int count(session::CueKind kind, std::optional<int> index = {}) const;
  void clear_records();
  double seconds() const { return to_seconds(session.now()); }

  session::Session session;
  std::vector<session::Cue> cues;
  std::function<void()> after_tick;

 private:
  void submit_inputs();
  void check_rules(const std::vector<pack::Enemy>& before,
                   const std::vector<session::Player>& players_before) const;

  std::vector<session::Input> hands_;
  std::vector<std::vector<Vec3>> ways_;
  std::map<int, float> walked_;
};

/// A random point of the floor that the player can reach.
Vec3 random_place(const Fight& fight, int seat, Random& random);

}  // namespace packraid::testing
