// How sessions share the threads' time, on clocks that the tests move.

#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "services/common/metrics.hpp"
#include "tests/services/session/simulated_host.hpp"
#include "tests/threads/priced_ticks.hpp"

namespace packraid::testing {
namespace {

constexpr Micros one_tick = std::chrono::ceil<Micros>(Ticks(1));

/// A host whose clocks move only by what its sessions' ticks are said to cost.
class PricedHost {
 public:
  struct Session {
    Micros price{};
    std::vector<Micros> ticked_at;
    std::vector<std::thread::id> threads;
  };

  explicit PricedHost(int threads) : server(settings(threads)) {
    pretended_cpu_time = {};
    if (threads > 1) return;
    // One thread's time is real time too, so that a long tick makes the next ones late.
    server.before_tick = [this] {
      pretended_cpu_time = server.clock = std::max(server.clock, pretended_cpu_time);
    };
  }

  Session& open(Micros price) {
    Session& session = sessions[server.create().session_id()];
    session.price = price;
    return session;
  }

  /// Forgets the ticks so far, and runs for this long by the clock.
  void measure(Micros span) {
    for (auto& [id, session] : sessions) session = {session.price};
    const Micros until = server.clock + span;
    server.run_until([&] { return server.clock >= until; });
  }

  Micros first_price{};    ///< Of a session's opening, and its ticks until the test sets another.
  Micros reading_price{};  ///< Of all that is done between two readings of the CPU's clock.
  std::map<std::string, Session> sessions;
  SimulatedHost server;

 private:
  services::HostSettings settings(int threads) {
    services::HostSettings settings{.dev = true, .real_time = [] { return pretended_cpu_time; }};
    settings.threads = threads;
    price_ticks(settings, [this, threads](const std::string& id) {
      if (threads > 1) std::this_thread::sleep_for(50us);  // Lets a thread that was woken get a core.
      const std::lock_guard lock(mutex_);
      Session& session = sessions.try_emplace(id, Session{first_price}).first->second;
      session.ticked_at.push_back(pretended_cpu_time);
      session.threads.push_back(std::this_thread::get_id());
      return session.price;
    });
    settings.cpu_time = [this] { return pretended_cpu_time += reading_price; };
    return settings;
  }

  std::mutex mutex_;
};

double ticks_sat_out() { return services::counter("packraid_session_ticks_sat_out_total", "").Value(); }

Micros longest_gap(const std::vector<Micros>& times) {
  Micros longest{};
  for (std::size_t i = 1; i < times.size(); ++i) longest = std::max(longest, times[i] - times[i - 1]);
  return longest;
}

/// Six fights, each with a player who runs, fires, resets and is kicked at ticks of its own.
std::vector<std::uint64_t> hashes_of_six_fights(PricedHost& host) {
  host.first_price = 4ms;
  std::vector<v1::CreateSessionReply> sessions;
  std::vector<Guest*> guests;
  for (int i = 0; i < 6; ++i) {
    sessions.push_back(host.server.create());
    guests.push_back(&host.server.join(sessions.back(), host.server.connect("ann")));
  }
  for (std::size_t tick = 0; tick < 90; ++tick) {
    for (std::size_t i = 0; i < guests.size(); ++i) {
      guests[i]->peer.send({.move = {tick / (5 + i) % 2 == 0 ? 1 : -1, 0.5},
                            .aim = at_the_dog,
                            .buttons = session::button::fire});
      if (tick == 10 * i) guests[i]->peer.reset();
    }
    host.server.tick();
  }
  v1::KickPlayerRequest kick;
  kick.set_session_id(sessions[0].session_id());
  kick.set_player_id("ann");
  guests[0]->peer.send({});
  EXPECT_TRUE(must(host.server.ask(host.server.calls().kick_player(kick))).had_seat());
  for (auto& [id, session] : host.sessions) session.price = {};
  host.server.run_for(2s);

  std::vector<std::uint64_t> hashes;
  hashes.reserve(sessions.size());
  for (const v1::CreateSessionReply& session : sessions)
    hashes.push_back(host.server.status(session).state_hash());
  return hashes;
}

TEST(TickSharing, FourThreadsGiveTheHashesOfOne) {
  PricedHost one(1);
  const std::vector<std::uint64_t> expected = hashes_of_six_fights(one);
  EXPECT_EQ(std::set(expected.begin(), expected.end()).size(), 6);

  PricedHost four(4);
  EXPECT_EQ(hashes_of_six_fights(four), expected);
  std::set<std::thread::id> used;
  for (const auto& [id, session] : four.sessions) used.insert(session.threads.begin(), session.threads.end());
  EXPECT_GT(used.size(), 1);
}

TEST(TickSharing, ALightLoadWakesNoOtherThread) {
  PricedHost host(4);
  for (int i = 0; i < 10; ++i) host.open(400us);
  host.measure(2s);
  for (const auto& [id, session] : host.sessions) {
    EXPECT_THAT(session.threads, ::testing::SizeIs(60));
    EXPECT_THAT(session.threads, ::testing::Each(std::this_thread::get_id()));
  }
}

TEST(TickSharing, OnOneThreadASessionThatNeedsThreeTicksForOneSlowsOnlyItself) {
  PricedHost host(1);
  PricedHost::Session& slow = host.open({});
  const PricedHost::Session& usual = host.open(1ms);
  const double sat_out_before = ticks_sat_out();
  slow.price = 100ms;
  host.measure(2s);
  host.measure(10s);

  EXPECT_NEAR(usual.ticked_at.size(), 300, 4);
  EXPECT_NEAR(slow.ticked_at.size(), 25, 2);
  EXPECT_LE(longest_gap(usual.ticked_at), 102ms);
  const auto is_on_time = [](Micros at) { return (at * ticks_per_second) % 1s < 1ms * ticks_per_second; };
  EXPECT_GE(std::ranges::count_if(usual.ticked_at, is_on_time), 220);
  EXPECT_GT(ticks_sat_out(), sat_out_before + 270);
  EXPECT_EQ(must(host.server.ask(host.server.calls().host_status())).skipped_ticks(), 0);

  slow.price = 1ms;
  host.measure(5s);
  host.measure(2s);
  EXPECT_NEAR(slow.ticked_at.size(), 60, 1);
}

TEST(TickSharing, WhenTimeIsShortTheCheapSessionsComeFirstAndLoseNoTick) {
  PricedHost host(1);
  std::vector<PricedHost::Session*> sessions;
  for (const Micros price : {20ms, 20ms, 20ms, 2ms, 2ms}) sessions.push_back(&host.open(price));
  host.measure(2s);
  host.measure(5s);
  for (const PricedHost::Session* session : sessions) {
    if (session->price == 20ms) {
      EXPECT_NEAR(session->ticked_at.size(), 65, 5);  // A third of 26 ms in each tick.
    } else {
      EXPECT_NEAR(session->ticked_at.size(), 150, 1);
      EXPECT_LE(longest_gap(session->ticked_at), 45ms);
    }
  }
}

TEST(TickSharing, ALargeSessionIsNotSlowedWhileThereIsRoomAndMakesUpForOneLongTick) {
  PricedHost host(1);
  PricedHost::Session& large = host.open(22ms);
  host.open(2ms);
  const double sat_out_before = ticks_sat_out();
  host.measure(5s);
  EXPECT_NEAR(large.ticked_at.size(), 150, 1);
  EXPECT_EQ(ticks_sat_out(), sat_out_before);

  large.price = 5ms;
  host.measure(2s);
  host.measure({});
  const Micros began = host.server.clock;
  large.price = 300ms;
  host.server.tick();
  large.price = 5ms;
  host.server.run_until([&] { return host.server.clock - began >= 3s; });
  EXPECT_GT(ticks_sat_out(), sat_out_before);
  EXPECT_NEAR(large.ticked_at.size(), 90, 1);
}

int sessions_admitted(int threads) {
  PricedHost host(threads);
  host.first_price = 2ms;
  v1::CreateSessionRequest request;
  request.set_setup(hunted_arena);
  for (int opened = 0;; ++opened) {
    const Result<v1::CreateSessionReply> session =
        host.server.ask(host.server.calls().create_session(request));
    if (!session) {
      EXPECT_EQ(reason_of(session), "HOST_BUSY");
      EXPECT_LE(host.server.host->tally().capacity, opened);
      host.measure(1s);
      for (const auto& [id, each] : host.sessions) EXPECT_NEAR(each.ticked_at.size(), 30, 1);
      return opened;
    }
    host.server.join(*session, host.server.connect());
    host.server.run_for(Ticks(6));
  }
}

TEST(TickSharing, TwoThreadsAdmitNearlyTwiceAsManySessionsAsOne) {
  const int with_one = sessions_admitted(1);
  EXPECT_NEAR(with_one, 12, 2);
  EXPECT_GE(sessions_admitted(2), with_one * 1.7);
}

TEST(TickSharing, AFloodOfStatusCallsIsAnsweredOverSeveralTicksAndOverrunsNone) {
  PricedHost host(1);
  std::vector<v1::CreateSessionReply> sessions;
  sessions.reserve(4);
  for (int i = 0; i < 4; ++i) sessions.push_back(host.server.create());
  host.reading_price = 500us;
  host.measure(1s);
  const double overruns_before = services::metrics().tick_overruns.Value();

  const client::SessionClient backend(host.server.connect(), {.attempt_timeout = 1min});
  std::vector<client::Pending<v1::SessionStatus>> statuses;
  std::vector<client::Pending<v1::InspectSessionReply>> inspections;
  for (const v1::CreateSessionReply& session : sessions) {
    for (int i = 0; i < 30; ++i) statuses.push_back(backend.session_status(session.ticket()));
    inspections.push_back(backend.inspect_session(session.session_id()));
  }
  std::map<std::uint32_t, int> answers_by_tick;
  for (auto& asked : statuses) {
    const v1::SessionStatus status = must(host.server.ask(std::move(asked)));
    EXPECT_EQ(status.enemies_size(), 1);
    if (status.session_id() == sessions[0].session_id()) ++answers_by_tick[status.tick()];
  }
  for (auto& asked : inspections) {
    const v1::InspectSessionReply reply = must(host.server.ask(std::move(asked)));
    EXPECT_EQ(reply.status().session_id(), reply.info().session().session_id());
  }
  EXPECT_EQ(answers_by_tick.size(), 5);  // Seven fit into a turn.
  EXPECT_EQ(services::metrics().tick_overruns.Value(), overruns_before);
}

TEST(TickSharing, AFloodOfNewSessionsOpensAFewInEachTick) {
  PricedHost host(1);
  const PricedHost::Session& running = host.open({});
  host.first_price = 3ms;
  const client::SessionClient backend(host.server.connect(), {.attempt_timeout = 1min});
  v1::CreateSessionRequest request;
  request.set_setup(hunted_arena);
  std::vector<client::Pending<v1::CreateSessionReply>> asked;
  asked.reserve(7);
  for (int i = 0; i < 7; ++i) asked.push_back(backend.create_session(request));

  host.server.tick();
  EXPECT_EQ(host.server.host->tally().sessions, 1 + 7);  // With those that are about to open.
  EXPECT_EQ(host.sessions.size(), 1 + 2);
  for (auto& each : asked) EXPECT_TRUE(host.server.ask(std::move(each)).ok());
  EXPECT_LE(longest_gap(running.ticked_at), one_tick + 6ms);
}

TEST(TickSharing, AFloodOfMessagesWaitsInItsOwnSessionAndNoneIsLost) {
  PricedHost host(1);
  Guest& flooder = host.server.join(host.server.create(), host.server.connect());
  Guest& other = host.server.join(host.server.create(), host.server.connect());
  host.reading_price = 2ms;
  const double overruns_before = services::metrics().tick_overruns.Value();
  for (int i = 0; i < 100; ++i) flooder.peer.send({});
  other.peer.send({});

  host.server.run_for(Ticks(2));
  EXPECT_EQ(other.updates.back().last_input, 1);
  host.server.run_until([&] { return flooder.updates.back().last_input == 100; });
  EXPECT_EQ(services::metrics().tick_overruns.Value(), overruns_before);
}

}  // namespace
}  // namespace packraid::testing
