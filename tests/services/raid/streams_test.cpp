// The service behind real gRPC, on real files or a real PostgreSQL.

#include <gmock/gmock.h>

#include <atomic>
#include <deque>

#include "client/core/event_watch.hpp"
#include "client/core/raid_client.hpp"
#include "client/grpc/connect.hpp"
#include "netsim/link/proxy_link.hpp"
#include "persistence/postgres/connection.hpp"
#include "persistence/postgres/schema.hpp"
#include "persistence/sqlite/database.hpp"
#include "persistence/sqlite/sqlite_store.hpp"
#include "services/common/content_reloader.hpp"
#include "services/raid/cursor.hpp"
#include "services/raid/raid_service.hpp"
#include "services/transport/grpc/grpc_server.hpp"
#include "tests/content/raids/small_content.hpp"
#include "tests/services/raid/both_stores.hpp"
#include "tests/services/raid/requests.hpp"
#include "tests/support/postgres_server.hpp"

namespace packraid::services {
namespace {

using namespace std::chrono_literals;
using client::EventWatch;
using client::Feed;
using client::RaidClient;
using testing::must;
using testing::reason_of;

std::int64_t number_of(const std::string& cursor) { return must(parse_cursor(cursor)).number; }

/// Counts what the service hands to a stream.
struct CountingStream final : Stream {
  CountingStream(std::shared_ptr<Stream> to, std::atomic<int>& count) : inner(std::move(to)), sent(count) {}
  void send(std::string message) override {
    ++sent;
    inner->send(std::move(message));
  }
  void finish(Status status) override { inner->finish(std::move(status)); }
  void reply(std::string message) override { inner->reply(std::move(message)); }

  std::shared_ptr<Stream> inner;
  std::atomic<int>& sent;
};

class Streams : public testing::StoreTest {
 protected:
  Streams() {
    if (on_postgres()) settings.postgres = testing::PostgresServer::shared().empty_database();
    start();
  }

  void start() {
    server.reset();
    reloader.emplace();
    service.reset();
    service = must(RaidService::open(settings));
    router = {};
    service->add_routes(router);
    reloader->add_reader([this] { return service->read_content(); });
    reloader->add_route(router, client::raid_method("ReloadContent"));
    server = must(GrpcServer::start(router, grpc));
    grpc.listen = server->address();
    if (!raids) raids.emplace(client::connect(server->address()));
  }

  template <class Condition>
  bool eventually(Condition holds) {
    for (const auto start = raids->channel()->now(); raids->channel()->now() - start < 120s;
         raids->channel()->wait(2ms)) {
      if (holds()) return true;
    }
    return false;
  }

  static v1::RaidEvent next(EventWatch& watch) { return must(watch.wait(120s)).value(); }

  /// Reads what has arrived, which must follow `position` with no gap, and moves `position` on.
  static void read_on(EventWatch& watch, std::int64_t& position,
                      int max_events = std::numeric_limits<int>::max()) {
    for (; max_events > 0; --max_events) {
      const std::optional<v1::RaidEvent> event = must(watch.poll());
      if (!event) return;
      if (number_of(event->cursor()) != ++position)
        throw std::runtime_error("a gap or a repeat at " + event->cursor());
    }
  }

  /// Keeps `hideouts` busy with quiet raids until the log holds `events`, and calls `meanwhile` as it goes.
  void raid_until(std::int64_t events, int hideouts, const std::function<void()>& meanwhile) {
    std::deque<std::pair<std::string, std::string>> raiders;
    for (int i = 0; i < hideouts; ++i) {
      const v1::CreateHideoutReply created = must(raids->create_hideout("busy-" + std::to_string(i)).wait());
      for (const v1::Raccoon& raccoon : created.raccoons())
        raiders.emplace_back(created.hideout_id(), raccoon.raccoon_id());
    }
    for (std::int64_t logged = 0; logged < events; meanwhile()) {
      std::deque<client::Pending<v1::DispatchRaidReply>> calls;
      for (const auto& [hideout, raccoon] : raiders)
        calls.push_back(raids->dispatch_raid(hideout, "shed", {raccoon}));
      for (auto& call : calls) {
        if (const auto reply = call.wait())
          logged = std::max(logged, number_of(reply->cursor()));  // Else it is still out.
      }
    }
  }

  std::string create(const std::string& hideout) {
    return must(raids->create_hideout(hideout).wait()).cursor();
  }
  void recruit(const std::string& hideout) {
    must(raids->add_raccoons(testing::recruit(hideout, "Gus", 5)).wait());
  }

  /// A replica forgets a moment after the commit.
  void wait_until_forgotten(const std::string& cursor) {
    ASSERT_TRUE(eventually([&] {
      return reason_of(raids->watch(Feed::all_events, "", cursor).wait(120s)) == "CURSOR_TOO_OLD";
    }));
  }

  /// Takes the lock for writing, as another program might. Returns what lets it go.
  std::function<void()> lock_the_ledger() const {
    if (on_postgres()) {
      const auto intruder = std::make_shared<persistence::postgres::Connection>(*settings.postgres, 60s);
      intruder->queue("BEGIN");
      intruder->query("SELECT pg_advisory_xact_lock($1)", {persistence::postgres::ledger_lock});
      return [intruder] { intruder->query("ROLLBACK"); };
    }
    const auto intruder = std::make_shared<persistence::Database>(
        must(persistence::Database::open(settings.data / persistence::ledger_file_name, "", 60s)));
    intruder->run("BEGIN IMMEDIATE");
    return [intruder] { intruder->run("ROLLBACK"); };
  }

  testing::SmallContent files;
  RaidSettings settings{files.path() / "data", files.path(), max_time_scale};
  GrpcSettings grpc;
  std::atomic<int> sent = 0;
  std::unique_ptr<RaidService> service;
  std::optional<ContentReloader> reloader;
  Router router;
  std::unique_ptr<GrpcServer> server;
  std::optional<RaidClient> raids;
};

ON_BOTH_STORES(Streams);

TEST_P(Streams, EveryCallInTheProtoIsServed) {
  const auto& calls = *v1::Raid::descriptor()->file()->FindServiceByName("RaidService");
  EXPECT_EQ(router.methods().size(), calls.method_count());
  for (int i = 0; i < calls.method_count(); ++i)
    EXPECT_TRUE(router.methods().contains(client::raid_method(calls.method(i)->name())));
}

TEST_P(Streams, AWatchGetsOnlyItsHideoutAndKindAndWithNoCursorStartsNow) {
  create("den");
  create("other");
  EventWatch all = raids->watch(Feed::all_events, "den");
  EventWatch completions = raids->watch(Feed::raid_completed, "");
  ASSERT_TRUE(eventually(
      [&] { return !must(all.poll()) && !must(completions.poll()) && service->open_watchers() == 2; }));
  const std::string theirs = must(raids->dispatch_raid("other", "shed", {"raccoon-9"}).wait()).raid_id();
  EXPECT_EQ(next(completions).raid_id(), theirs);
  const std::string ours = must(raids->dispatch_raid("den", "shed", {"raccoon-1"}).wait()).raid_id();
  EXPECT_EQ(next(completions).raid_id(), ours);
  const v1::RaidEvent first = next(all);
  EXPECT_TRUE(first.has_raid_dispatched() && first.raid_id() == ours);
}

TEST_P(Streams, AWatchResumesByItselfAcrossARestart) {
  EventWatch watch = raids->watch(Feed::all_events, "den", create("den"));
  recruit("den");
  EXPECT_EQ(number_of(next(watch).cursor()), 2);
  start();
  recruit("den");
  EXPECT_EQ(number_of(next(watch).cursor()), 3);
  EXPECT_GE(watch.resumes(), 1);
}

TEST_P(Streams, CursorsThatCannotBeResumedAreRefused) {
  settings.retention.max_events = 2;
  start();
  const std::string oldest = create("den");
  for (int i = 0; i < 3; ++i) recruit("den");
  wait_until_forgotten(oldest);
  const Cursor known = must(parse_cursor(oldest));
  const auto refusal = [&](const std::string& hideout, const std::string& cursor) {
    const Error error = raids->watch(Feed::all_events, hideout, cursor).wait(120s).error();
    return std::pair(error.code, error.reason);
  };
  EXPECT_THAT(refusal("den", oldest), ::testing::Pair(Code::out_of_range, "CURSOR_TOO_OLD"));
  EXPECT_THAT(refusal("den", to_string({known.epoch + 1, 4})),
              ::testing::Pair(Code::out_of_range, "CURSOR_FROM_ANOTHER_LEDGER"));
  EXPECT_THAT(refusal("den", to_string({known.epoch, 5})),
              ::testing::Pair(Code::out_of_range, "CURSOR_FROM_ANOTHER_LEDGER"));
  EXPECT_THAT(refusal("den", "yesterday"), ::testing::Pair(Code::invalid_argument, "BAD_CURSOR"));
  EXPECT_THAT(refusal("nobody", ""), ::testing::Pair(Code::not_found, "HIDEOUT_NOT_FOUND"));
}

TEST_P(Streams, AQuietWatchOutlivesTheRetentionOfOthersEvents) {
  settings.retention.max_events = 2;
  start();
  EventWatch watch = raids->watch(Feed::all_events, "quiet", create("quiet"));
  recruit("quiet");
  next(watch);
  const std::string loud = create("loud");
  for (int i = 0; i < 5; ++i) recruit("loud");
  wait_until_forgotten(loud);
  recruit("quiet");
  EXPECT_EQ(number_of(next(watch).cursor()), 9);
}

TEST_P(Streams, TheStorageQuotaStopsPlayersButNeitherTheStudioNorAnOutcome) {
  settings.retention.max_hideout_bytes_a_day = 100;
  start();
  create("den");
  Router as_player;
  for (const char* name : {"ClaimLoot", "ReportLiveEncounter"}) {
    as_player.bidirectional(
        client::raid_method(name), [&, name](Caller caller, const std::shared_ptr<Stream>& stream) {
          caller.role = name == std::string_view("ClaimLoot") ? Role::player : Role::service;
          caller.subject = "den";
          return Router::Opened(router.open(client::raid_method(name), caller, stream));
        });
  }
  const auto side_door = must(GrpcServer::start(as_player, {}));
  const RaidClient player(client::connect(side_door->address()));
  const auto claim = testing::about<v1::ClaimLootRequest>("den");
  EXPECT_EQ(reason_of(player.claim_loot(claim).wait()), "STORAGE_QUOTA");
  EXPECT_EQ(
      reason_of(player.report_live_encounter(testing::report("den", 1, 1, v1::LIVE_OUTCOME_WON)).wait()),
      "RAID_NOT_FOUND");
  EXPECT_EQ(reason_of(raids->claim_loot(claim).wait()), "ok");
}

TEST_P(Streams, OneOfFourWatchersStopsReadingDuringFiftyThousandEvents) {
  constexpr std::int64_t events = 50'000;
  Router counted;
  counted.bidirectional(
      client::raid_method("WatchEvents"), [&](const Caller& caller, std::shared_ptr<Stream> stream) {
        return Router::Opened(router.open(client::raid_method("WatchEvents"), caller,
                                          std::make_shared<CountingStream>(std::move(stream), sent)));
      });
  const auto side_door = must(GrpcServer::start(counted, {.keepalive_timeout = 1h}));
  const std::string start = must(raids->get_clock().wait()).cursor();
  EventWatch stalled = RaidClient(client::connect(side_door->address())).watch(Feed::all_events, "", start);
  create("den");
  std::int64_t stalled_at = number_of(next(stalled).cursor());

  std::deque<std::pair<EventWatch, std::int64_t>> readers;
  for (int i = 0; i < 3; ++i) readers.emplace_back(raids->watch(Feed::all_events, "", start), 0);
  const auto others_have_it_all = [&] {
    for (auto& [watch, position] : readers) read_on(watch, position);
    return std::ranges::all_of(readers, [](const auto& reader) { return reader.second >= events; });
  };
  raid_until(events, 32, others_have_it_all);
  ASSERT_TRUE(eventually(others_have_it_all));
  // It was handed what the transport's buffers hold. The rest stayed in the ledger.
  EXPECT_LT(sent, events / 2);
  EXPECT_TRUE(eventually([&] {
    read_on(stalled, stalled_at);
    return stalled_at >= events;
  }));
}

TEST_F(Streams, SlowWatchersReplayingHistoryDoNotLetTheWriteAheadLogGrow) {
  const std::string start = must(raids->get_clock().wait()).cursor();
  std::deque<std::pair<EventWatch, std::int64_t>> readers;
  std::uintmax_t largest = 0;
  int rounds = 0;
  raid_until(16'000, 1, [&] {  // Small commits: they write several times the limit.
    if (++rounds % 100 == 0) readers.emplace_back(raids->watch(Feed::all_events, "", start), 0);
    for (auto& [watch, position] : readers) read_on(watch, position, 1);
    largest = std::max(largest, std::filesystem::file_size(settings.data / "ledger.db-wal"));
  });
  EXPECT_GT(readers.front().second, 100);
  EXPECT_GT(largest, 7U << 20U);
  EXPECT_LT(largest, 12U << 20U);
}

TEST_P(Streams, AThousandStreamsOpenAndCancelDuringABroadcast) {
  const std::string start = create("den");
  std::deque<EventWatch> open;
  for (int round = 0; round < 50; ++round) {
    auto broadcast = raids->add_raccoons(testing::recruit("den", "Gus", 5));
    for (int i = 0; i < 20; ++i)
      open.push_back(raids->watch(Feed::all_events, i % 2 == 0 ? "den" : "", start));
    EXPECT_EQ(number_of(next(open[open.size() - 10]).cursor()), 2);
    while (open.size() > 50) open.pop_front();
    open.pop_back();  // Some before they have heard anything.
    must(broadcast.wait());
  }
  EXPECT_GT(service->open_watchers(), 0);
  open.clear();
  EXPECT_TRUE(eventually([&] { return service->open_watchers() == 0 && server->open_calls() == 0; }));
}

TEST_P(Streams, AStreamThatIsSilentForEighteenKeepalivesGetsTheNextEvent) {
  // A 180 s window and 10 s pings, a hundred times as fast.
  grpc.keepalive_interval = 100ms;
  start();
  const RaidClient pinging(client::connect(server->address(), {.keepalive_interval = 100ms}));
  EventWatch watch = pinging.watch(Feed::all_events, "den", create("den"));
  EXPECT_FALSE(must(watch.wait(1800ms)));
  recruit("den");
  EXPECT_TRUE(next(watch).has_roster_changed());
  EXPECT_EQ(watch.resumes(), 0);
}

TEST_P(Streams, WhenTheLinkGoesDarkBothSidesNoticeAndTheClientResumes) {
  grpc.keepalive_interval = 200ms;
  grpc.keepalive_timeout = 1s;
  start();
  const netsim::Profile clear{.delay = 0ms, .jitter = 0ms, .loss = 0};
  const auto link = must(netsim::ProxyLink::start({clear}, "127.0.0.1:0", server->address()));
  const RaidClient distant(
      client::connect(link->address(0), {.keepalive_interval = 200ms, .keepalive_timeout = 1s}));
  EventWatch watch = distant.watch(Feed::all_events, "den", create("den"));
  recruit("den");
  EXPECT_EQ(number_of(next(watch).cursor()), 2);

  netsim::Profile dark = clear;
  dark.black_hole_after = 0ms;
  link->switch_profile(0, dark);
  const int resumes = watch.resumes();
  ASSERT_TRUE(eventually(
      [&] { return !must(watch.poll()) && watch.resumes() > resumes && service->open_watchers() == 0; }));
  recruit("den");
  link->switch_profile(0, clear);
  EXPECT_EQ(number_of(next(watch).cursor()), 3);
}

TEST_P(Streams, HealthFailsWhileTheLedgerIsStuckAndCallsGetThroughAfterwards) {
  settings.stuck_after = 500ms;
  start();
  const std::function<void()> unlock = lock_the_ledger();
  auto waiting = raids->create_hideout("den");
  EXPECT_TRUE(eventually([&] { return !service->healthy(); }));
  EXPECT_FALSE(waiting.poll());
  unlock();
  EXPECT_EQ(reason_of(waiting.wait()), "ok");
  EXPECT_TRUE(eventually([&] { return service->healthy(); }));
}

TEST_P(Streams, BadContentIsRefusedWholeAndGoodContentTakesOver) {
  files.edit("raids/rules.toml", "window_s = 120", "window_s = 150");
  files.edit("raids/targets.toml", "rolls = 1", "rolls = -1");
  EXPECT_THAT(testing::message_of(raids->reload_content().wait()),
              ::testing::HasSubstr("targets.toml:7: error"));
  EXPECT_EQ(must(raids->list_targets().wait()).backup_window_ms(), 120'000);
  files.edit("raids/targets.toml", "rolls = -1", "rolls = 1");
  EXPECT_EQ(must(raids->reload_content().wait()).target_count(), 2);
  EXPECT_EQ(must(raids->list_targets().wait()).backup_window_ms(), 150'000);
}

TEST_P(Streams, TheClientsClockFollowsTheServers) {
  settings.time_scale = 1;
  start();
  const std::int64_t before = must(raids->get_clock().wait()).now_ms();
  client::ServerClock clock(raids->channel());
  ASSERT_TRUE(eventually([&] { return clock.now() > Millis(before + 200); }));
  EXPECT_NEAR(clock.now()->count(), must(raids->get_clock().wait()).now_ms(), 5000);
}

}  // namespace
}  // namespace packraid::services
