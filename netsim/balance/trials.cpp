#include "netsim/balance/trials.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "client/core/session_client.hpp"
#include "netsim/cohort/cohort.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

std::string guest_id(int peer) { return fmt::format("bot-{}", peer); }

/// The bots are guests, since only a guest list gives a locked loadout to one who has not bought it.
v1::CreateSessionRequest request_for(const Trial& trial, std::uint64_t seed) {
  v1::CreateSessionRequest request;
  request.set_mission_id(trial.mission);
  request.set_difficulty(trial.difficulty);
  request.set_start_players(trial.players);
  request.set_seed(seed);
  for (int peer = 0; peer < trial.players; ++peer) {
    v1::Guest& guest = *request.add_guests();
    guest.set_player_id(guest_id(peer));
    guest.set_loadout_id(trial.loadout);
  }
  return request;
}

TrialTally tally_of(const session::Results& results) {
  const bool won = results.outcome == session::Phase::victory;
  return {.won = won ? 1 : 0,
          .lost = won ? 0 : 1,
          .seconds = to_seconds(results.duration),
          .rewards = static_cast<double>(results.players.at(0).score.rewards)};
}

/// It changes whenever an enemy is hurt or a stage is cleared.
std::pair<std::uint32_t, std::int64_t> progress_of(const wire::View& view) {
  std::int64_t health = 0;
  for (const pack::Enemy& enemy : view.enemies) health += enemy.health;
  return {view.stage, health};
}

Result<TrialTally> play_to_the_end(Cohort& cohort) {
  const client::Peer& peer = *cohort[0].player->peer();
  const auto is_over = [&] { return peer.results().has_value(); };
  auto progress = progress_of(peer.view());
  Micros progress_at{};
  while (!TRY(cohort.until(std::chrono::seconds(1), is_over))) {
    const Micros now = cohort.test_host().now();
    if (const auto seen = progress_of(peer.view()); std::exchange(progress, seen) != seen) progress_at = now;
    if (now - progress_at > max_time_without_progress) return TrialTally{.stuck = 1};
    if (now > max_trial_time) return TrialTally{.out_of_time = 1};
  }
  return tally_of(peer.results().value());
}

Result<TrialTally> play_one_run(const Trial& trial, std::uint64_t seed) {
  Random random(seed);
  const LinkSettings link{.peers = trial.players, .seed = random.next()};
  const std::unique_ptr<TestHost> host = TRY(open_virtual_test_host(link, trial.library, Records::no));
  std::shared_ptr<const content::Game> game;  // It outlives the bots.
  Cohort cohort(*host, trial.players);
  const client::SessionClient sessions(cohort.direct(), runner_retries);
  const v1::CreateSessionReply created =
      TRY(cohort.await(sessions.create_session(request_for(trial, random.next()))));
  game = TRY(trial.library->game(created.setup()));
  const content::PartyRules party = with_loadouts(trial.library->party_rules(), game->loadouts);
  const content::LoadoutOption* option = TRY(find_loadout(party, trial.loadout));

  for (int peer = 0; peer < trial.players; ++peer) {
    client::JoinOptions join{.ticket = created.ticket(),
                             .content_hash = game->content_hash,
                             .seat = Seat{static_cast<std::uint8_t>(peer)}};
    join.player_id = guest_id(peer);
    auto& bot = cohort[peer].player;
    bot = std::make_unique<PlayerBot>(cohort[peer].channel, join, game->rules, game->plan, random.fork());
    bot->fight(equip(*option, {}, game->rules));
    bot->join();
  }
  return play_to_the_end(cohort);
}

void add_run(TrialTally& sum, const TrialTally& run) {
  sum.won += run.won;
  sum.lost += run.lost;
  sum.stuck += run.stuck;
  sum.out_of_time += run.out_of_time;
  sum.seconds += run.seconds;
  sum.rewards += run.rewards;
}

}  // namespace

Result<std::vector<TrialTally>> play_trials(std::span<const Trial> trials, const TrialSettings& settings) {
  const auto runs = static_cast<std::size_t>(settings.runs);
  std::vector<Result<TrialTally>> played(trials.size() * runs, TrialTally{});
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < played.size(); i = next++) {
      played[i] = play_one_run(trials[i / runs], StateHash().add(settings.seed, i % runs).value());
      if (!played[i]) next = played.size();
    }
  };
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  std::vector<std::future<void>> workers(settings.threads > 0 ? settings.threads : cores);
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();

  std::vector<TrialTally> tallies(trials.size());
  for (std::size_t i = 0; i < played.size(); ++i) add_run(tallies[i / runs], TRY(played[i]));
  return tallies;
}

}  // namespace packraid::netsim
