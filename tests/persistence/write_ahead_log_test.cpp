// How commits reach the write-ahead log, and the log reaches the database.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/persistence/fake_disk.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::persistence {
namespace {

using testing::DiskFault;
using testing::FakeDisk;
using testing::must;

/// More than the cache holds, so SQLite writes some to the log before the commit, and reads them back.
constexpr int pages_beyond_cache = 700;

std::string page_long_record(char letter) { return std::string(3900, letter); }

void put_pages(Tables& tables, int count, char letter) {
  for (int i = 0; i < count; ++i) tables.put_hideout(std::to_string(i), page_long_record(letter));
}

Status commit_pages(Store& store, int count, char letter) {
  return store.write([&](Tables& tables) { put_pages(tables, count, letter); });
}

int count_pages(Tables& tables, char letter) {
  int found = 0;
  for (int i = pages_beyond_cache - 1; i >= 0; --i)
    found += tables.hideout(std::to_string(i)) == page_long_record(letter) ? 1 : 0;
  return found;
}

int committed_pages(Store& store, char letter) {
  int found = 0;
  must(store.read([&](Tables& tables) { found = count_pages(tables, letter); }));
  return found;
}

std::unique_ptr<Store> after_power_cut(FakeDisk& disk, std::unique_ptr<Store> store) {
  disk.halt();
  store.reset();
  disk.restart(/*power_cut=*/true);
  return must(disk.open_store());
}

TEST(WriteAheadLog, ACommitOfTwentyPagesIsOneWriteAndIsSynced) {
  FakeDisk disk;
  auto store = must(disk.open_store());
  must(commit_pages(*store, 1, 'a'));
  const FakeDisk::File& log = *disk.files.at("ledger.db-wal");
  const int before = log.write_count;
  must(commit_pages(*store, 20, 'b'));
  EXPECT_EQ(log.write_count - before, 1);
  EXPECT_TRUE(log.unsynced.empty());
  EXPECT_EQ(committed_pages(*after_power_cut(disk, std::move(store)), 'b'), 20);
}

TEST(WriteAheadLog, AnotherConnectionSeesALargeCommitAtOnce) {
  const testing::Scratch scratch;
  const auto writer = must(open_sqlite_store(scratch.path() / ledger_file_name, {}));
  const auto reader = must(read_sqlite_store(scratch.path() / ledger_file_name, {}));
  must(writer->write([](Tables& tables) {
    put_pages(tables, pages_beyond_cache, 'a');
    EXPECT_EQ(count_pages(tables, 'a'), pages_beyond_cache);
    put_pages(tables, pages_beyond_cache, 'b');
  }));
  EXPECT_EQ(committed_pages(*reader, 'b'), pages_beyond_cache);
}

TEST(WriteAheadLog, PagesOfAnAbandonedTransactionNeverOverwriteAnotherWritersCommit) {
  const testing::Scratch scratch;
  const auto store = must(open_sqlite_store(scratch.path() / ledger_file_name, {}));
  const auto other = must(open_sqlite_store(scratch.path() / ledger_file_name, {}));
  EXPECT_FALSE(store->write([](Tables& tables) {
    put_pages(tables, pages_beyond_cache, 'a');
    throw StorageFailure({});
  }));
  must(commit_pages(*other, pages_beyond_cache, 'b'));
  EXPECT_EQ(committed_pages(*store, 'b'), pages_beyond_cache);
}

/// Whether the commit got through before the fault was due.
bool commits_despite(DiskFault fault, int skip) {
  FakeDisk disk(skip);
  auto store = must(disk.open_store());
  must(commit_pages(*store, 10, 'a'));
  disk.arm(fault, skip);
  const Status committed = commit_pages(*store, pages_beyond_cache, 'b');
  EXPECT_EQ(committed.ok(), disk.armed());
  disk.disarm();
  if (!committed && fault == DiskFault::no_space) {
    EXPECT_EQ(committed.error().reason, "DISK_FULL");
  }
  if (!committed && !disk.halted()) {
    EXPECT_EQ(committed_pages(*store, 'a'), 10);
  }

  store = after_power_cut(disk, std::move(store));
  const int stored = committed_pages(*store, 'b');
  EXPECT_EQ(stored, committed || stored > 0 ? pages_beyond_cache : 0);
  EXPECT_EQ(committed_pages(*store, 'a'), stored > 0 ? 0 : 10);
  return committed.ok();
}

TEST(WriteAheadLog, AFaultAnywhereInALargeCommitIsReportedAndLeavesAllOfItOrNone) {
  for (const DiskFault fault : {DiskFault::failed_write, DiskFault::no_space, DiskFault::halt}) {
    int skip = 0;
    for (;; skip += 53) {
      SCOPED_TRACE(fmt::format("fault {} after {} blocks", static_cast<int>(fault), skip));
      if (commits_despite(fault, skip)) break;
    }
    EXPECT_GE(skip, pages_beyond_cache);
  }
}

TEST(WriteAheadLog, ALongLogIsCopiedByTheNextWriteAndNotByTheCommitThatFilledIt) {
  FakeDisk disk;
  const auto store = must(disk.open_store());
  const FakeDisk::File& database = *disk.files.at(ledger_file_name);
  const std::size_t before = database.seen.size();
  must(commit_pages(*store, 60, 'a'));
  EXPECT_EQ(database.seen.size(), before);

  const std::size_t log_bytes = disk.files.at("ledger.db-wal")->seen.size();
  must(commit_pages(*store, 10, 'b'));
  EXPECT_GT(database.synced.size(), before + std::size_t{59} * 4096);
  EXPECT_EQ(disk.files.at("ledger.db-wal")->seen.size(), log_bytes);
}

}  // namespace
}  // namespace packraid::persistence
