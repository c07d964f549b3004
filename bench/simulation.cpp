// The fight of `packraid load sessions` with no server: sessions are ticked in turn, as fast as they go.
// Its players fire, or place cover, which makes every enemy look for a new path. They may also huddle behind
// their cover, so that many of those searches fail, which is the dearest kind.
// With a file in place of the action, they fire in the mission that it names: see mission_fight.hpp.

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <numeric>
#include <utility>
#include <vector>

#include "bench/allocations.hpp"
#include "bench/arguments.hpp"
#include "bench/mission_fight.hpp"
#include "content/files/files.hpp"
#include "netsim/load/skirmish.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::bench {
namespace {

constexpr std::string_view usage =
    "usage: bench_simulation SESSIONS ENEMIES SECONDS [PLAYERS [fire|cover|huddle|FIGHT.toml]]";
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
  std::string mission_file;  ///< If there is one, it says which enemies there are.
};

Result<Fight> fight_from(std::span<char*> arguments) {
  if (arguments.size() < 4 || arguments.size() > 6) return fail("BAD_ARGUMENT", "{}", usage);
  Fight fight;
  fight.sessions = TRY(count_from("SESSIONS", arguments[1], 1000));
  fight.enemies = TRY(count_from("ENEMIES", arguments[2], 1024));
  fight.seconds = TRY(count_from("SECONDS", arguments[3], 600));
  if (arguments.size() > 4) fight.players = TRY(count_from("PLAYERS", arguments[4], max_seats));
  const std::string_view action = arguments.size() > 5 ? arguments[5] : "fire";
  if (action.ends_with(".toml")) {
    fight.mission_file = action;
    return fight;
  }
  const auto* named = std::ranges::find(action_names, action);
  if (named == action_names.end())
    return fail("BAD_ARGUMENT", "the action is {}; it must be fire, cover, huddle or a TOML file",
                in_quotes(action));
  fight.action = static_cast<Action>(named - action_names.begin());
  return fight;
}

Result<FightGame> game_of(const Fight& fight) {
  const auto library = TRY(content::GameLibrary::open(content::shipped("content")));
  if (!fight.mission_file.empty()) return read_mission_fight(fight.mission_file, *library);
  return FightGame{TRY(library->game(fmt::format("player.seats = {}\n", std::max(fight.players, 4)) +
                                     netsim::skirmish_setup(fight.players, fight.enemies)))};
}

/// Of the simulation alone, without the bots' thinking. All but `tick_ms` are sums over the sessions.
struct Cost {
  std::vector<double> tick_ms;  ///< For each tick, the mean of all sessions.
  std::chrono::nanoseconds in_scripts{};
  std::int64_t allocations = 0;
  netsim::Activity activity;
  std::int64_t covers_placed = 0;
  std::int64_t deaths = 0;
  std::int64_t game_presses = 0;
  std::int64_t game_cues = 0;
  std::int64_t runs_ended = 0;
  std::size_t enemy_ticks = 0;
};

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
  Match(const FightGame& game, const Fight& fight, std::uint64_t seed)
      : game_(&game), session_(game.game->start(seed)), action_(fight.action) {
    Random random(seed);
    for (int seat = 0; seat < fight.players; ++seat)
      bots_.push_back({Seat{static_cast<std::uint8_t>(seat)}, netsim::Skirmisher(random.fork())});
  }

  Status join() {
    for (const Bot& bot : bots_)
      TRY(session_.join(bot.seat, {}, game_->loadouts[bot.seat.value % game_->loadouts.size()]));
    return {};
  }

  void think() {
    for (Bot& bot : bots_) {
      bot.input = bot.mind.next_input(*session_.player(bot.seat), session_.enemies(), session_.now());
      bot.input.sequence = session_.now().count() + 1;
      bot.input.game_buttons = game_->buttons_at(session_.now(), bot.seat);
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

  void observe(Cost& cost) {
    cost.activity.count(session_.cues());
    cost.activity.player_metres += players_.advance(session_.players());
    for (const session::Cue& cue : session_.cues()) {
      if (cue.kind == session::CueKind::cover_placed) ++cost.covers_placed;
      if (cue.kind == session::CueKind::death) ++cost.deaths;
      if (cue.kind >= session::CueKind::first_game_cue) ++cost.game_cues;
    }
    // After a death the list may be as long as it was, but of other enemies.
    const double enemy_metres = enemies_.advance(session_.enemies());
    if (std::ranges::count(session_.cues(), session::CueKind::death, &session::Cue::kind) == 0)
      cost.activity.enemy_metres += enemy_metres;
    cost.game_presses +=
        std::ranges::count_if(bots_, [](const Bot& bot) { return bot.input.game_buttons != 0; });
    cost.enemy_ticks += session_.enemies().size();
    const std::chrono::nanoseconds in_scripts = session_.rules_cost().time;
    cost.in_scripts += in_scripts - std::exchange(in_scripts_, in_scripts);
  }

  /// A mission can end, after which its ticks would cost nothing.
  bool restart_if_over() {
    if (!session_.results()) return false;
    session_.reset();
    enemies_ = players_ = {};
    return true;
  }

  const session::Session& session() const { return session_; }

 private:
  struct Bot {
    Seat seat;
    netsim::Skirmisher mind;
    session::Input input;
  };

  const FightGame* game_;
  session::Session session_;
  Action action_;
  std::vector<Bot> bots_;
  netsim::Odometer enemies_;
  netsim::Odometer players_;
  std::chrono::nanoseconds in_scripts_{};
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
      match.observe(cost);
      if (match.restart_if_over()) ++cost.runs_ended;
    }
  }
  return cost;
}

/// Keys of JSON, which show how busy the fight was.
std::string activity_keys(const Fight& fight, const Cost& cost) {
  const double played = fight.sessions * fight.seconds;
  const auto rate = [&](auto count) { return static_cast<double>(count) / played; };
  return fmt::format(
      R"("mean_enemies_alive": {:.2f}, "enemy_attacks_per_session_s": {:.2f}, "metres_per_enemy_s": {:.2f}, )"
      R"("deaths_per_session_s": {:.2f}, "metres_per_player_s": {:.2f}, "shots_per_player_s": {:.2f}, )"
      R"("covers_placed_per_session_s": {:.2f}, "game_presses_per_player_s": {:.2f}, )"
      R"("game_cues_per_session_s": {:.2f}, "runs_ended": {})",
      rate(cost.enemy_ticks) / ticks_per_second, rate(cost.activity.enemy_attacks),
      rate(cost.activity.enemy_metres) / fight.enemies, rate(cost.deaths),
      rate(cost.activity.player_metres) / fight.players, rate(cost.activity.shots) / fight.players,
      rate(cost.covers_placed), rate(cost.game_presses) / fight.players, rate(cost.game_cues),
      cost.runs_ended);
}

Result<std::string> measure_simulation(std::span<char*> arguments) {
  const Fight fight = TRY(fight_from(arguments));
  const FightGame game = TRY(game_of(fight));

  const std::int64_t allocated = allocations();
  std::vector<Match> matches;
  for (int seed = 1; seed <= fight.sessions; ++seed) TRY(matches.emplace_back(game, fight, seed).join());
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
  const std::chrono::duration<double, std::milli> in_scripts = cost.in_scripts;
  return fmt::format(
      R"({{"cpu_ms_per_session_s": {:.4f}, "ticks": {}, "allocations": {}, "allocations_to_start": {}, )"
      R"("script_ms_per_session_s": {:.4f}, "fewest_enemies_alive": {}, {}, "p99_tick_ms": {:.4f}, )"
      R"("worst_tick_ms": {:.4f}, "state_hash": "{:016x}"}})",
      std::reduce(cost.tick_ms.begin(), cost.tick_ms.end()) / fight.seconds,
      fight.sessions * fight.seconds * ticks_per_second, cost.allocations, to_start,
      in_scripts.count() / (fight.sessions * fight.seconds), alive, activity_keys(fight, cost),
      cost.tick_ms[cost.tick_ms.size() * 99 / 100], cost.tick_ms.back(), hash);
}

}  // namespace
}  // namespace packraid::bench

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a bug, and should end the program as one.
int main(int argc, char** argv) {
  using namespace packraid::bench;
  return finish(measure_simulation({argv, argv + argc}));
}
