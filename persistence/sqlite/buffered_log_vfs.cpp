#include "persistence/sqlite/buffered_log_vfs.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cstddef>
#include <new>

#include "persistence/sqlite/database.hpp"

namespace packraid::persistence {
namespace {

/// SQLite's own file system takes less than 128 KiB in one write.
constexpr std::size_t max_buffered_bytes = std::size_t{120} * 1024;

/// An open write-ahead log. The base's file follows it, in the same block of SQLite's memory.
struct alignas(sqlite3_int64) BufferedLog : sqlite3_file {
  sqlite3_int64 buffer_offset = 0;
  std::string buffer;

  sqlite3_file* base() { return reinterpret_cast<sqlite3_file*>(this + 1); }

  /// If it fails the bytes are dropped, as is the transaction that gets the error.
  int flush() {
    if (buffer.empty()) return SQLITE_OK;
    const int code =
        base()->pMethods->xWrite(base(), buffer.data(), static_cast<int>(buffer.size()), buffer_offset);
    buffer.clear();
    return code;
  }
};

BufferedLog& as_log(sqlite3_file* file) { return *static_cast<BufferedLog*>(file); }

template <auto method, class... Arguments>
int pass_on(sqlite3_file* file, Arguments... arguments) {
  sqlite3_file* base = as_log(file).base();
  return (base->pMethods->*method)(base, arguments...);
}

template <auto method, class... Arguments>
int flush_and_pass_on(sqlite3_file* file, Arguments... arguments) {
  const int flushed = as_log(file).flush();
  return flushed == SQLITE_OK ? pass_on<method>(file, arguments...) : flushed;
}

int write_to_log(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
  BufferedLog& log = as_log(file);
  if (offset != log.buffer_offset + std::ssize(log.buffer) || log.buffer.size() + size > max_buffered_bytes) {
    if (const int flushed = log.flush(); flushed != SQLITE_OK) return flushed;
    log.buffer_offset = offset;
  }
  log.buffer.append(static_cast<const char*>(bytes), size);
  // On other disks SQLite pads a commit to the end of a sector, and writes some of that after the sync.
  const int traits = pass_on<&sqlite3_io_methods::xDeviceCharacteristics>(file);
  return (traits & SQLITE_IOCAP_POWERSAFE_OVERWRITE) != 0 ? SQLITE_OK : log.flush();
}

/// What is still in the buffer is of no commit.
int close_log(sqlite3_file* file) {
  const int code = pass_on<&sqlite3_io_methods::xClose>(file);
  std::destroy_at(&as_log(file).buffer);
  return code;
}

constexpr sqlite3_io_methods buffered_log_methods{
    .iVersion = 1,
    .xClose = close_log,
    .xRead = flush_and_pass_on<&sqlite3_io_methods::xRead>,
    .xWrite = write_to_log,
    .xTruncate = flush_and_pass_on<&sqlite3_io_methods::xTruncate>,
    .xSync = flush_and_pass_on<&sqlite3_io_methods::xSync>,
    .xFileSize = flush_and_pass_on<&sqlite3_io_methods::xFileSize>,
    .xLock = pass_on<&sqlite3_io_methods::xLock>,
    .xUnlock = pass_on<&sqlite3_io_methods::xUnlock>,
    .xCheckReservedLock = pass_on<&sqlite3_io_methods::xCheckReservedLock>,
    .xFileControl = pass_on<&sqlite3_io_methods::xFileControl>,
    .xSectorSize = pass_on<&sqlite3_io_methods::xSectorSize>,
    .xDeviceCharacteristics = pass_on<&sqlite3_io_methods::xDeviceCharacteristics>,
};

}  // namespace

/// A copy of the base that differs in how it opens a log.
struct BufferedLogVfs::Registration : sqlite3_vfs {
  sqlite3_vfs* base = nullptr;

  static int open(sqlite3_vfs* vfs, const char* name, sqlite3_file* file, int flags, int* granted) {
    sqlite3_vfs* base = static_cast<Registration*>(vfs)->base;
    if ((flags & SQLITE_OPEN_WAL) == 0) return base->xOpen(base, name, file, flags, granted);
    auto* log = new (file) BufferedLog{};
    const int code = base->xOpen(base, name, log->base(), flags, granted);
    // SQLite closes a file that has methods, even if opening it failed.
    if (log->base()->pMethods != nullptr) log->pMethods = &buffered_log_methods;
    return code;
  }
};

BufferedLogVfs::BufferedLogVfs(const std::string& base) : name_(base) {
  configure_sqlite();
  sqlite3_vfs* found = sqlite3_vfs_find(base.empty() ? nullptr : base.c_str());
  if (found == nullptr) return;
  name_ = fmt::format("buffered-log-{}", fmt::ptr(this));
  registration_ = std::make_unique<Registration>(Registration{*found, found});
  registration_->szOsFile += sizeof(BufferedLog);
  registration_->zName = name_.c_str();
  registration_->xOpen = Registration::open;
  sqlite3_vfs_register(registration_.get(), /*makeDflt=*/0);
}

BufferedLogVfs::~BufferedLogVfs() {
  if (registration_) sqlite3_vfs_unregister(registration_.get());
}

void discard_buffered_log(sqlite3* connection) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_JOURNAL_POINTER, static_cast<void*>(&file));
  if (file != nullptr && file->pMethods == &buffered_log_methods) as_log(file).buffer.clear();
}

}  // namespace packraid::persistence
