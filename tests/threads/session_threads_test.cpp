// Sessions on several threads, beside a real ledger. `scripts/test --threads` runs it under TSan.

#include <gmock/gmock.h>

#include <future>
#include <map>
#include <set>
#include <shared_mutex>

#include "client/core/raid_client.hpp"
#include "client/core/session_client.hpp"
#include "content/sessions/game_library.hpp"
#include "netsim/link/link.hpp"
#include "services/raid/raid_service.hpp"
#include "services/server/loop.hpp"
#include "services/session/playback.hpp"
#include "services/session/recording_folder.hpp"
#include "tests/content/raids/small_content.hpp"
#include "tests/threads/direct_channel.hpp"
#include "tests/threads/priced_ticks.hpp"

namespace packraid::testing {
namespace {

using namespace std::chrono_literals;

/// One shot straight ahead wins.
const std::string one_dog = R"(
  enemies.crawler = { health = 1, speed = 0, lunge_range = 0, height = 1.8 }
  [[stages]]
  level = "arena"
  goal = "cleared"
  player_spawns = [[0, 0, 6], [2, 0, 6], [4, 0, 6], [6, 0, 6]]
  packs = [{ members = [{ type = "crawler", at = [0, 0, 0] }] }]
)";

v1::CreateSessionRequest run_against_one_dog() {
  v1::CreateSessionRequest request;
  request.set_setup(one_dog);
  return request;
}

v1::KickPlayerRequest kick_of(const v1::CreateSessionReply& session, const std::string& player) {
  v1::KickPlayerRequest request;
  request.set_session_id(session.session_id());
  request.set_player_id(player);
  return request;
}

client::JoinOptions join_as(const v1::CreateSessionReply& session, const std::string& player) {
  return {.ticket = session.ticket(), .content_hash = session.content_hash(), .player_id = player};
}

/// The test gives the ticks, and decides when a slow session's own comes to its end.
class SlowSession : public ::testing::Test {
 protected:
  SlowSession() { host->add_routes(routes); }

  services::HostSettings host_settings() {
    services::HostSettings settings{.dev = true, .real_time = [this] { return now.load(); }};
    settings.threads = 2;
    price_ticks(settings, [this](const std::string& id) {
      std::unique_lock lock(mutex);
      ++ticks[id];
      if (id != slow_id) return 1ms;
      if (++long_ticks <= 2) return 20ms;  // From then on it is known to be slow.
      lock.unlock();
      const std::shared_lock go_on(slow_tick);
      return 20ms;
    });
    return settings;
  }

  int ticks_of(const v1::CreateSessionReply& session) {
    const std::lock_guard lock(mutex);
    return ticks[session.session_id()];
  }

  void tick() { now = host->advance(now); }

  void tick_until(const std::function<bool()>& holds) {
    for (const Micros began = channel->now(); !holds(); channel->wait(1ms)) {
      if (channel->now() - began > 60s) throw std::runtime_error("the condition never held");
      tick();
    }
  }

  template <class Reply>
  Reply answer_to(client::Pending<Reply> pending) {
    tick_until([&] { return pending.poll().has_value(); });
    return must(pending.wait());
  }

  std::atomic<Micros> now{};
  std::mutex mutex;
  std::map<std::string, int> ticks;
  std::string slow_id;
  int long_ticks = 0;
  std::shared_mutex slow_tick;  ///< While the test holds it, that session's tick does not end.
  services::Router routes;
  const std::unique_ptr<services::SessionHost> host = must(
      services::SessionHost::open(must(content::GameLibrary::open("content/game")), host_settings(), true));
  const std::shared_ptr<client::Channel> channel = direct_channel(routes, "");
  const client::SessionClient calls{channel};
};

TEST_F(SlowSession, NoOtherWaitsForItAndWhatWasMeantForItHappensAfterwards) {
  const v1::CreateSessionReply slow = answer_to(calls.create_session(run_against_one_dog()));
  const v1::CreateSessionReply usual = answer_to(calls.create_session(run_against_one_dog()));
  client::Peer ann(channel, join_as(slow, "ann"));
  tick_until([&] { return !ann.poll().empty(); });
  slow_id = slow.session_id();

  std::unique_lock never_ends(slow_tick);
  const int slow_before = ticks_of(slow);
  tick_until([&] { return ticks_of(slow) == slow_before + 3; });
  const int usual_before = ticks_of(usual);
  auto kicked = calls.kick_player(kick_of(slow, "ann"));
  auto status = calls.session_status(slow.ticket());
  std::size_t seen_at_once = 0;
  host->inspect([&](std::span<const services::LiveSession> live) { seen_at_once = live.size(); });
  for (int i = 0; i < 90; ++i) tick();

  EXPECT_EQ(ticks_of(usual), usual_before + 90);
  EXPECT_EQ(ticks_of(slow), slow_before + 3);
  EXPECT_GT(host->tally().longest_turn, 2900ms);
  EXPECT_EQ(host->tally().seats, 1);
  EXPECT_EQ(answer_to(calls.list_player_sessions("ann")).sessions(0).party().members(0).player_id(), "ann");
  EXPECT_EQ(answer_to(calls.find_session_by_code(slow.join_code())).ticket(), slow.ticket());
  EXPECT_EQ(answer_to(calls.session_status(usual.ticket())).enemies_size(), 1);
  EXPECT_FALSE(kicked.poll() || status.poll());

  never_ends.unlock();
  EXPECT_TRUE(answer_to(std::move(kicked)).had_seat());
  EXPECT_EQ(answer_to(std::move(status)).seats_size(), 0);
  EXPECT_EQ(seen_at_once, 2);
  ann.poll();
  EXPECT_EQ(ann.ending().value().reason, "KICKED");
}

/// Every third session is slow, so it is often away when the loop or the ledger has something for it.
class SessionThreads : public ::testing::Test {
 protected:
  SessionThreads() {
    raids->add_routes(routes);
    host->add_routes(routes);
    ticker.emplace([this](services::Loop::Clock::time_point) {
      return services::Loop::Clock::time_point(host->advance(netsim::steady_now()));
    });
  }

  services::RaidSettings raid_settings() const {
    files.edit("raids/targets.toml", "base_chance = 0.5\ntotal_work = 300",
               "base_chance = 1\ntotal_work = 10");
    files.edit("raids/rules.toml", "window_s = 120", "window_s = 3600");
    return {files.path() / "data", files.path(), 40};
  }

  std::shared_ptr<content::GameLibrary> games() const {
    std::filesystem::copy("content/game", game.path(), std::filesystem::copy_options::recursive);
    game.write("encounters/aggressive_dog/medium.toml", one_dog);
    return must(content::GameLibrary::open(game.path()));
  }

  services::HostSettings host_settings() {
    services::HostSettings settings{.dev = true, .real_time = netsim::steady_now};
    settings.threads = 3;
    settings.connect_to_raids = [this] { return connect(); };
    settings.record = must(services::record_in_folder(files.path() / "recordings"));
    price_ticks(settings, [this](const std::string& id) {
      std::unique_lock lock(mutex);
      const bool is_slow = numbers.try_emplace(id, numbers.size()).first->second % 3 == 0;
      threads_used.insert(std::this_thread::get_id());
      lock.unlock();
      std::this_thread::sleep_for(is_slow ? 40ms : 1ms);
      return is_slow ? 20ms : 8ms;
    });
    return settings;
  }

  std::shared_ptr<client::Channel> connect() const { return direct_channel(routes, ""); }

  /// Sends raids until one meets the dog, and takes that encounter live.
  v1::CreateSessionReply meet_a_dog(const std::string& den) const {
    const client::RaidClient ledger(connect());
    const std::string raccoon = must(ledger.create_hideout(den).wait()).raccoons(0).raccoon_id();
    while (true) {
      const std::string raid = must(ledger.dispatch_raid(den, "cafe", {raccoon}).wait()).raid_id();
      for (; must(ledger.get_active_raids(den).wait()).raids_size() > 0; ledger.channel()->wait(1ms)) {
        if (must(ledger.get_raid(den, raid).wait()).raid().encounter().has_threat())
          return must(client::SessionClient(connect()).play_encounter(den, raid).wait());
      }
    }
  }

  static void play_until(client::Channel& channel, client::Peer& peer, const session::Input& input,
                         const std::function<bool()>& holds) {
    for (const Micros began = channel.now(); !holds(); channel.wait(1ms)) {
      if (channel.now() - began > 60s) throw std::runtime_error("the condition never held");
      if (!peer.poll().empty()) peer.send(input);
    }
  }

  /// Returns the outcome that the ledger has for the player.
  v1::RunOutcome win(const v1::CreateSessionReply& session, const std::string& player) const {
    const std::shared_ptr<client::Channel> channel = connect();
    const client::SessionClient backend(channel);
    client::Peer winner(channel, join_as(session, player));
    play_until(*channel, winner, {}, [&] { return winner.state() == client::PeerState::playing; });

    client::JoinOptions unpaid = join_as(session, player + "'s rival");
    unpaid.loadout_id = "bruiser";
    client::Peer rival(channel, unpaid);
    play_until(*channel, rival, {}, [&] { return rival.state() == client::PeerState::ended; });
    EXPECT_EQ(rival.ending()->reason, "LOADOUT_LOCKED");

    client::Peer guest(channel, join_as(session, player + "'s friend"));
    play_until(*channel, guest, {}, [&] { return guest.state() == client::PeerState::playing; });
    EXPECT_EQ(must(backend.inspect_session(session.session_id()).wait()).status().seats_size(), 2);
    EXPECT_TRUE(must(backend.kick_player(kick_of(session, player + "'s friend")).wait()).had_seat());
    EXPECT_EQ(must(backend.session_status(session.ticket()).wait()).seats_size(), 1);

    play_until(*channel, winner, {.aim = {0, 0, -1}, .buttons = session::button::fire},
               [&] { return winner.results().has_value(); });
    return recorded_outcome(player);
  }

  v1::RunOutcome recorded_outcome(const std::string& player) const {
    const client::RaidClient ledger(connect());
    for (int tries = 0; tries < 60'000; ++tries, ledger.channel()->wait(1ms)) {
      const v1::ListRunHistoryReply history = must(ledger.list_run_history(player).wait());
      if (history.runs_size() > 0) return history.runs(0).outcome();
    }
    return v1::RUN_OUTCOME_UNSPECIFIED;
  }

  /// What a backend's dashboard and the console do.
  void look_at_every_session() const {
    const client::SessionClient backend(connect());
    const v1::ListLiveSessionsReply live = must(backend.list_live_sessions().wait());
    for (const v1::LiveSessionInfo& info : live.sessions()) {
      host->inspect_one(info.session().ticket(), services::Detail::status,
                        [](const auto& found) { EXPECT_TRUE(!found || !(*found)->status.empty()); });
    }
    host->inspect([](std::span<const services::LiveSession> all) {
      for (const services::LiveSession& each : all) EXPECT_LE(each.session.players().size(), 2);
    });
    EXPECT_LE(must(backend.host_status().wait()).seats(), 12);
  }

  // Each uses only those above it.
  const SmallContent files;
  const Scratch game;
  std::mutex mutex;
  std::map<std::string, std::size_t> numbers;
  std::set<std::thread::id> threads_used;
  services::Router routes;
  const std::unique_ptr<services::RaidService> raids = must(services::RaidService::open(raid_settings()));
  std::unique_ptr<services::SessionHost> host =
      must(services::SessionHost::open(games(), host_settings(), true));
  std::optional<services::Loop> ticker;
};

TEST_F(SessionThreads, EncountersAndRunsAreJoinedWatchedWonAndRecorded) {
  // Protobuf makes its descriptors at first use, behind a guard that TSan cannot see in Debian's library.
  ASSERT_TRUE(v1::RaidEvent::descriptor() && v1::Frame::descriptor() && v1::RecordedCall::descriptor());
  std::vector<std::future<v1::RunOutcome>> outcomes;
  for (const std::string name : {"ash", "birch", "cedar"}) {
    outcomes.push_back(std::async(std::launch::async, [=, this] { return win(meet_a_dog(name), name); }));
    outcomes.push_back(std::async(std::launch::async, [=, this] {
      return win(must(client::SessionClient(connect()).create_session(run_against_one_dog()).wait()),
                 name + "2");
    }));
  }
  for (auto& outcome : outcomes) {
    while (outcome.wait_for(50ms) != std::future_status::ready) look_at_every_session();
    EXPECT_EQ(outcome.get(), v1::RUN_OUTCOME_VICTORY);
  }
  ticker.reset();
  host.reset();

  EXPECT_GE(threads_used.size(), 3);
  ASSERT_EQ(numbers.size(), 6);
  const auto library = must(content::GameLibrary::open(game.path()));
  for (const auto& [id, number] : numbers) {
    auto playback = must(services::Playback::open(files.read("recordings/" + id + ".recording"), *library));
    while (!playback.session().results()) ASSERT_TRUE(must(playback.step()));
    EXPECT_EQ(playback.session().phase(), session::Phase::victory);
  }
}

}  // namespace
}  // namespace packraid::testing
