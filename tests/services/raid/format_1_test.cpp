#include <gtest/gtest.h>

#include "content/files/files.hpp"
#include "services/raid/audit.hpp"
#include "tests/services/raid/ledger_fixture.hpp"

namespace packraid::testing {
namespace {

/// Opens the disk's ledger, and returns all its records. It must be sound.
std::map<persistence::RecordKey, std::string> records_on(const FakeDisk& disk) {
  std::map<persistence::RecordKey, std::string> found;
  must(must(disk.open_store())->read([&](persistence::Tables& tables) {
    EXPECT_EQ(services::audit_tables(tables).faults.size(), 0U);
    for (const auto& [key, record] : all_records(tables)) found[key] = record;
  }));
  return found;
}

TEST(Format1, AFaultAtAnyWriteOfTheConversionLosesNothing) {
  const std::string old = must(content::read_file("tests/e2e/fixtures/ledger-v1.db", 1U << 20U));
  FakeDisk disk;
  const auto put_old_ledger = [&] {
    disk.files = {
        {persistence::ledger_file_name, std::make_shared<FakeDisk::File>(FakeDisk::File{old, old})}};
  };
  put_old_ledger();
  const auto undisturbed = records_on(disk);
  ASSERT_GT(undisturbed.size(), 15U);

  for (const DiskFault fault : {DiskFault::halt, DiskFault::no_space, DiskFault::failed_sync}) {
    int struck = 0;
    for (;; ++struck) {
      put_old_ledger();
      disk.arm(fault, struck);
      std::ignore = disk.open_store();
      if (disk.armed()) break;
      disk.halt();
      disk.restart(/*power_cut=*/struck % 2 == 0);
      ASSERT_EQ(records_on(disk), undisturbed) << "after operation " << struck;
    }
    disk.disarm();
    EXPECT_GT(struck, 1);
  }
}

}  // namespace
}  // namespace packraid::testing
