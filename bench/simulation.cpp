// The fight of `packraid load sessions` with no server: sessions are ticked in turn, as fast as they go.

#include <ctime>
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

constexpr int peers = 4;
/// For the packs to reach the players.
constexpr Ticks warm_up = std::chrono::seconds(10);

double thread_cpu_ms() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

class Match {
 public:
  Match(const content::Game& game, std::uint64_t seed) : session_(game.start(seed)) {
    Random random(seed);
    for (std::uint8_t seat = 0; seat < peers; ++seat)
      bots_.push_back({Seat{seat}, netsim::Skirmisher(random.fork())});
  }

  Status join() {
    for (const Bot& bot : bots_) TRY(session_.join(bot.seat));
    return {};
  }

  void think() {
    for (Bot& bot : bots_) {
      bot.input = bot.mind.next_input(*session_.player(bot.seat), session_.enemies(), session_.now());
      bot.input.sequence = session_.now().count() + 1;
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

  const session::Session& session() const { return session_; }

 private:
  struct Bot {
    Seat seat;
    netsim::Skirmisher mind;
    session::Input input;
  };

  session::Session session_;
  std::vector<Bot> bots_;
  netsim::Odometer enemies_;
};

/// Of the simulation alone, without the bots' thinking.
struct Cost {
  double cpu_ms = 0;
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
    cost.cpu_ms += thread_cpu_ms() - began;
    cost.allocations += allocations() - allocated;
    for (Match& match : matches) match.observe(cost.activity);
  }
  return cost;
}

Result<std::string> measure_simulation(std::span<char*> arguments) {
  if (arguments.size() != 4) return fail("BAD_ARGUMENT", "usage: bench_simulation SESSIONS ENEMIES SECONDS");
  const int sessions = TRY(count_from("SESSIONS", arguments[1], 1000));
  const int enemies = TRY(count_from("ENEMIES", arguments[2], 1024));
  const int seconds = TRY(count_from("SECONDS", arguments[3], 600));
  const auto library = TRY(content::GameLibrary::open(content::shipped("content")));
  const auto game = TRY(library->game(netsim::skirmish_setup(peers, enemies)));

  const std::int64_t allocated = allocations();
  std::vector<Match> matches;
  for (int seed = 1; seed <= sessions; ++seed) TRY(matches.emplace_back(*game, seed).join());
  const std::int64_t to_start = allocations() - allocated;
  TRY(play(matches, warm_up));
  const Cost cost = TRY(play(matches, std::chrono::seconds(seconds)));

  std::size_t alive = enemies;
  std::uint64_t hash = 0;
  for (const Match& match : matches) {
    alive = std::min(alive, match.session().enemies().size());
    hash ^= match.session().hash();
  }
  const double played = sessions * seconds;
  return fmt::format(
      R"({{"cpu_ms_per_session_s": {:.4f}, "ticks": {}, "allocations": {}, "allocations_to_start": {}, )"
      R"("fewest_enemies_alive": {}, "enemy_attacks_per_session_s": {:.2f}, "metres_per_enemy_s": {:.2f}, )"
      R"("state_hash": "{:016x}"}})",
      cost.cpu_ms / played, sessions * seconds * ticks_per_second, cost.allocations, to_start, alive,
      cost.activity.enemy_attacks / played, cost.activity.enemy_metres / played / enemies, hash);
}

}  // namespace
}  // namespace packraid::bench

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a bug, and should end the program as one.
int main(int argc, char** argv) {
  using namespace packraid::bench;
  return finish(measure_simulation({argv, argv + argc}));
}
