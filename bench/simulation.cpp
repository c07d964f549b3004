// The fight of `packraid load sessions` with no server: sessions are ticked in turn, as fast as they go.
// Its players fire, or place cover, which makes every enemy look for a new path. They may also huddle behind
// their cover, so that many of those searches fail, which is the dearest kind.

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <numeric>
#include <vector>

#include "bench/allocations.hpp"
#include "bench/arguments.hpp"
#include "content/files/files.hpp"
#include "content/sessions/game_library.hpp"
#include "netsim/load/skirmish.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::bench {
namespace {

constexpr std::string_view usage =
    "usage: bench_simulation SESSIONS ENEMIES SECONDS [PLAYERS [fire|cover|huddle]]";
/// For the packs to reach the players.
constexpr Ticks warm_up = std::chrono::seconds(10);

double thread_cpu_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

enum class Action : std::uint8_t { fire, cover, huddle };
constexpr std::array<std::string_view, 3> action_names{"fire", "cover", "huddle"};

struct Fight {
  int sessions = 0;
  int enemies = 0;
  int seconds = 0;
  int players = 4;
  Action action = Action::fire;
};

Result<Fight> fight_from(std::span<char*> arguments) {
  if (arguments.size() < 4 || arguments.size() > 6) return fail("BAD_ARGUMENT", "{}", usage);
  Fight fight;
  fight.sessions = TRY(count_from("SESSIONS", arguments[1], 1000));
  fight.enemies = TRY(count_from("ENEMIES", arguments[2], 1024));
  fight.seconds = TRY(count_from("SECONDS", arguments[3], 600));
  if (arguments.size() > 4) fight.players = TRY(count_from("PLAYERS", arguments[4], max_seats));
  const std::string_view action = arguments.size() > 5 ? arguments[5] : "fire";
  const auto* named = std::ranges::find(action_names, action);
  if (named == action_names.end())
    return fail("BAD_ARGUMENT", "the action is {}; it must be fire, cover or huddle", in_quotes(action));
  fight.action = static_cast<Action>(named - action_names.begin());
  return fight;
}

/// Keeps near the leader, and turns on the spot.
void huddle(session::Input& input, const session::Player& self, Vec3 leader, Ticks now) {
  constexpr float huddle_m = 4;
  constexpr float shuffling_pace = 0.3F;
  constexpr float turn_rad_per_tick = 0.21F;
  const Vec3 to_leader = leader - self.position;
  input.move = glm::length(to_leader) > huddle_m ? flat(to_leader) : input.move * shuffling_pace;
  const float angle = now.count() * turn_rad_per_tick + self.seat.value;
  input.aim = {std::cos(angle), 0, std::sin(angle)};
}

class Match {
 public:
  Match(const content::Game& game, const Fight& fight, std::uint64_t seed)
      : session_(game.start(seed)), action_(fight.action) {
    Random random(seed);
    for (int seat = 0; seat < fight.players; ++seat)
      bots_.push_back({Seat{static_cast<std::uint8_t>(seat)}, netsim::Skirmisher(random.fork())});
  }

  Status join() {
    for (const Bot& bot : bots_) TRY(session_.join(bot.seat));
    return {};
  }

  void think() {
    for (Bot& bot : bots_) {
      bot.input = bot.mind.next_input(*session_.player(bot.seat), session_.enemies(), session_.now());
      bot.input.sequence = session_.now().count() + 1;
      if (action_ != Action::fire) bot.input.buttons = session::button::place_cover;
      if (action_ == Action::huddle)
        huddle(bot.input, *session_.player(bot.seat), session_.player(Seat{0})->position, session_.now());
    }
  }

  Status tick() {
    for (const Bot& bot : bots_) TRY(session_.submit(bot.seat, bot.input));
    session_.tick();
    return session_.check_invariants();  // As a server does.
  }

  void observe(netsim::Activity& activity) {
    activity.count(session_.cues());
    activity.enemy_metres += enemies_.advance(session_.enemies());
  }

  std::int64_t covers_placed() const {
    return std::ranges::count(session_.cues(), session::CueKind::cover_placed, &session::Cue::kind);
  }

  const session::Session& session() const { return session_; }

 private:
  struct Bot {
    Seat seat;
    netsim::Skirmisher mind;
    session::Input input;
  };

  session::Session session_;
  Action action_;
  std::vector<Bot> bots_;
  netsim::Odometer enemies_;
};

/// Of the simulation alone, without the bots' thinking.
struct Cost {
  std::vector<double> tick_ms;  ///< For each tick, the mean of all sessions.
  std::int64_t covers_placed = 0;
  std::int64_t allocations = 0;
  netsim::Activity activity;
};

Result<Cost> play(std::vector<Match>& matches, Ticks duration) {
  Cost cost;
  for (Ticks played{}; played < duration; ++played) {
    for (Match& match : matches) match.think();
    const std::int64_t allocated = allocations();
    const double began = thread_cpu_ms();
    for (Match& match : matches) TRY(match.tick());
    const double spent_ms = thread_cpu_ms() - began;
    cost.allocations += allocations() - allocated;
    cost.tick_ms.push_back(spent_ms / static_cast<double>(matches.size()));
    for (Match& match : matches) {
      match.observe(cost.activity);
      cost.covers_placed += match.covers_placed();
    }
  }
  return cost;
}

Result<std::string> measure_simulation(std::span<char*> arguments) {
  const Fight fight = TRY(fight_from(arguments));
  const auto library = TRY(content::GameLibrary::open(content::shipped("content")));
  const auto game = TRY(library->game(fmt::format("player.seats = {}\n", std::max(fight.players, 4)) +
                                      netsim::skirmish_setup(fight.players, fight.enemies)));

  const std::int64_t allocated = allocations();
  std::vector<Match> matches;
  for (int seed = 1; seed <= fight.sessions; ++seed) TRY(matches.emplace_back(*game, fight, seed).join());
  const std::int64_t to_start = allocations() - allocated;
  TRY(play(matches, warm_up));
  Cost cost = TRY(play(matches, std::chrono::seconds(fight.seconds)));
  std::ranges::sort(cost.tick_ms);

  std::size_t alive = fight.enemies;
  std::uint64_t hash = 0;
  for (const Match& match : matches) {
    alive = std::min(alive, match.session().enemies().size());
    hash ^= match.session().hash();
  }
  const double played = fight.sessions * fight.seconds;
  return fmt::format(
      R"({{"cpu_ms_per_session_s": {:.4f}, "ticks": {}, "allocations": {}, "allocations_to_start": {}, )"
      R"("fewest_enemies_alive": {}, "enemy_attacks_per_session_s": {:.2f}, "metres_per_enemy_s": {:.2f}, )"
      R"("covers_placed_per_session_s": {:.2f}, "p99_tick_ms": {:.4f}, "worst_tick_ms": {:.4f}, )"
      R"("state_hash": "{:016x}"}})",
      std::reduce(cost.tick_ms.begin(), cost.tick_ms.end()) / fight.seconds,
      fight.sessions * fight.seconds * ticks_per_second, cost.allocations, to_start, alive,
      cost.activity.enemy_attacks / played, cost.activity.enemy_metres / played / fight.enemies,
      static_cast<double>(cost.covers_placed) / played, cost.tick_ms[cost.tick_ms.size() * 99 / 100],
      cost.tick_ms.back(), hash);
}

}  // namespace
}  // namespace packraid::bench

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a bug, and should end the program as one.
int main(int argc, char** argv) {
  using namespace packraid::bench;
  return finish(measure_simulation({argv, argv + argc}));
}
