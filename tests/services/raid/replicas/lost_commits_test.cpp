// Cursors after a restart, a failover and a restore: refused if their events are lost, and else good.

#include <gmock/gmock.h>

#include "tests/services/raid/replicas/replicas_fixture.hpp"

namespace packraid::testing {
namespace {

using namespace std::chrono_literals;
using services::Cursor;

constexpr const char* told_to_resynchronise = "CURSOR_FROM_ANOTHER_LEDGER";

class FailoverTest : public ReplicasTest {
 protected:
  /// What is committed after this is lost by `fail_over`.
  void make_standby_and_cut_it_off() {
    standby.emplace(&server);
    standby->promote();
  }

  /// The tests' shared server is left running, but no replica reaches it any more.
  void fail_over() {
    for (Replica* replica : {&east, &west}) {
      replica->lead_to(standby->socket());
      replica->writer_relay.close_both_ends();
      replica->reader_relay.close_both_ends();
    }
  }

  void restart_all_replicas() {
    east.stop();
    west.stop();
    must(east.start());
    must(west.start());
  }

  /// What each replica says to a client that brings this cursor.
  std::set<std::string> answers_to(Cursor cursor) {
    std::set<std::string> answers;
    for (Replica* replica : {&east, &west}) {
      must(replica->reader->follow());
      answers.insert(reason_of(replica->reader->check_cursor(cursor)));
      answers.insert(reason_of(replica->reader->events({"den"}, cursor)));
    }
    return answers;
  }

  void expect_refused_however_the_log_grows(Cursor lost) {
    for (Cursor end; end.number < lost.number + 2;
         end = grant_fish(end.number % 2 == 0 ? west : east, "loft"))
      EXPECT_THAT(answers_to(lost), ::testing::ElementsAre(told_to_resynchronise)) << "at " << end.number;
    EXPECT_THAT(answers_to(grant_fish(east)), ::testing::ElementsAre("ok"));
  }

  static std::string ending_of(const WatchingClient& client) {
    return client.ending() ? reason_of(*client.ending()) : "still open";
  }

  std::optional<PostgresServer> standby;
};

enum class Loss : std::uint8_t { by_failover, by_restore };

/// The flag is whether all replicas are restarted, so that none remembers what was committed.
class LostCommits : public FailoverTest, public ::testing::WithParamInterface<std::tuple<Loss, bool>> {
 protected:
  LostCommits() {
    if (std::get<Loss>(GetParam()) == Loss::by_failover) {
      make_standby_and_cut_it_off();
    } else {
      dump_ = server.dump();
    }
  }

  void lose_commits() {
    standby ? fail_over() : server.restore(dump_);
    if (std::get<bool>(GetParam())) restart_all_replicas();
  }

 private:
  std::filesystem::path dump_;
};

INSTANTIATE_TEST_SUITE_P(Postgres, LostCommits,
                         ::testing::Combine(::testing::Values(Loss::by_failover, Loss::by_restore),
                                            ::testing::Bool()));

TEST_P(LostCommits, WhoeverSawThemIsToldToResynchronise) {
  WatchingClient client({"den"}, west.writer->end_of_log());
  client.watch(west);
  grant_fish(east);
  const Cursor lost = grant_fish(east, "den", "lost");
  serve_watchers(west);
  ASSERT_EQ(client.cursors_seen().size(), 2U);

  lose_commits();
  EXPECT_EQ(fish_in_den(west), 0);
  expect_refused_however_the_log_grows(lost);
  if (client.replica() == nullptr) client.watch(west);
  serve_watchers(west);
  EXPECT_EQ(ending_of(client), told_to_resynchronise);
  EXPECT_EQ(client.cursors_seen().size(), 2U);

  for (Replica* replica : {&west, &east}) grant_fish(*replica, "den", "lost");
  EXPECT_EQ(fish_in_den(west), 2) << "a request that was lost can be made again, once";
}

class PostgresFailover : public FailoverTest {};

TEST_F(PostgresFailover, AWatcherThatWasFedMoreThanItsReplicaHadFollowedIsToldToo) {
  WatchingClient other({"loft"}, west.writer->end_of_log());
  other.watch(west);
  serve_watchers(west);
  make_standby_and_cut_it_off();
  WatchingClient client({"den"}, west.writer->end_of_log());
  client.watch(west);
  grant_fish(east);
  west.feed_watchers();
  ASSERT_EQ(client.cursors_seen().size(), 1U);

  fail_over();
  east.stop();  // It alone knew of the lost commit.
  for (const char* hideout : {"loft", "loft", "den"}) {
    grant_fish(west, hideout);
    serve_watchers(west);
  }
  EXPECT_EQ(ending_of(client), told_to_resynchronise);
}

TEST_F(PostgresFailover, ACursorGivenOutBeforeTheLossIsNoticedIsRefusedAndTheNextIsGood) {
  make_standby_and_cut_it_off();
  grant_fish(east);
  fail_over();
  const Cursor early = grant_fish(west);
  EXPECT_THAT(answers_to(early), ::testing::ElementsAre("ok"));

  const Cursor late = grant_fish(east);  // It alone knew of the lost commit.
  for (Replica* replica : {&west, &east}) grant_fish(*replica);
  EXPECT_THAT(answers_to(early), ::testing::ElementsAre(told_to_resynchronise));
  EXPECT_THAT(answers_to(late), ::testing::ElementsAre("ok"));
}

TEST_F(PostgresFailover, TheClockDoesNotGoBackWithLostCommitsThatLoggedNothing) {
  make_standby_and_cut_it_off();
  const Cursor kept = west.writer->end_of_log();
  run_alone(east, 30s);
  fail_over();
  must(east.writer->commit({}));
  EXPECT_GE(clock_of(west), 30s);
  EXPECT_THAT(answers_to(kept), ::testing::ElementsAre("ok"));
}

TEST_F(PostgresFailover, RestartsAndAPromotionThatLosesNothingKeepCursorsAndWatchers) {
  WatchingClient client({"den"}, west.writer->end_of_log());
  client.watch(west);
  std::vector<std::string> given;
  const auto grant_and_check = [&] {
    given.push_back(to_string(grant_fish(east)));
    serve_watchers(west);
    EXPECT_EQ(client.cursors_seen(), given);
    for (const std::string& cursor : given)
      EXPECT_THAT(answers_to(must(services::parse_cursor(cursor))), ::testing::ElementsAre("ok"));
  };
  grant_and_check();
  for (const auto how : {PostgresServer::Shutdown::fast, PostgresServer::Shutdown::immediate}) {
    server.stop(how);
    const std::string meanwhile = reason_of(east.writer->commit({}));
    server.start();
    EXPECT_EQ(meanwhile, "DATABASE_UNREACHABLE");
    grant_and_check();
  }
  make_standby_and_cut_it_off();
  fail_over();
  grant_and_check();
  restart_all_replicas();
  client.watch(west);
  grant_and_check();
  EXPECT_EQ(fish_in_den(west), 5);
}

TEST_F(PostgresFailover, NoCallIsTakenUntilARestoreIsWhole) {
  const std::filesystem::path dump = server.dump();
  server.sql("DROP SCHEMA packraid CASCADE");
  for (const std::string section : {"pre-data", "data", "post-data"}) {
    EXPECT_EQ(reason_of(send(east, dispatch("den", "shed", {1}), "retried")), "DATABASE_UNREACHABLE")
        << section;
    EXPECT_EQ(reason_of(west.reader->ask(about<v1::GetHideoutRequest>("den"))), "DATABASE_UNREACHABLE")
        << section;
    server.restore(dump, "--section=" + section);
  }
  EXPECT_EQ(reason_of(send(east, dispatch("den", "shed", {1}), "retried")), "ok");
}

TEST_F(PostgresFailover, AStandbyTakesNoCallUntilItIsPromoted) {
  standby.emplace(&server);
  fail_over();
  EXPECT_EQ(reason_of(send(east, dispatch("den", "shed", {1}))), "DATABASE_UNREACHABLE");
  EXPECT_EQ(reason_of(west.reader->ask(about<v1::GetHideoutRequest>("den"))), "DATABASE_UNREACHABLE");
  standby->promote();
  grant_fish(east);
  EXPECT_EQ(fish_in_den(west), 1);
}

}  // namespace
}  // namespace packraid::testing
