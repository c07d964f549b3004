#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "persistence/sqlite/sqlite_store.hpp"
#include "sim/core/random.hpp"

struct sqlite3_vfs;

namespace packraid::testing {

enum class DiskFault : std::uint8_t { failed_write, failed_sync, failed_read, no_space, halt };

/// A disk in memory for one SQLite connection at a time, which knows what has been synced and fails on
/// demand. Only one may exist at once.
class FakeDisk {
 public:
  explicit FakeDisk(std::uint64_t seed = 0);
  ~FakeDisk();

  Result<std::unique_ptr<persistence::Store>> open_store() const;

  /// The fault strikes once, after `skip` operations of its kind have gone through.
  void arm(DiskFault fault, int skip) { armed_ = {fault, skip}; }
  bool armed() const { return armed_.has_value(); }
  void disarm() { armed_.reset(); }
  /// While it is full, nothing can be written.
  void set_full(bool full) { full_ = full; }

  /// From now on nothing reaches the disk, as if the process had been killed.
  void halt() { halted_ = true; }
  bool halted() const { return halted_; }
  /// After a halt. With a power cut, each unsynced write is lost, kept or torn.
  void restart(bool power_cut);

  // For the SQLite glue. They return SQLite's result codes.

  struct Write {
    std::size_t offset = 0;
    std::optional<std::string> bytes;  ///< Empty: the file was cut at `offset`.
  };
  struct File {
    std::string seen;
    std::string synced;
    std::vector<Write> unsynced;
    int write_count = 0;  ///< Of SQLite's calls.
  };
  std::map<std::string, std::shared_ptr<File>> files;

  int read(const File& file, char* into, std::size_t size, std::size_t offset);
  int write(File& file, Write write);
  /// Each block of 4 KiB is a write of its own, so a fault or a power cut may take the middle of a long one.
  int write_blocks(File& file, std::size_t offset, std::string_view bytes);
  int sync(File& file);

 private:
  bool strikes(DiskFault fault);

  std::unique_ptr<sqlite3_vfs> vfs_;
  Random random_;
  std::optional<std::pair<DiskFault, int>> armed_;
  bool full_ = false;
  bool halted_ = false;
};

}  // namespace packraid::testing
