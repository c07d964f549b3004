#include "tests/persistence/fake_disk.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <cstring>

#include "services/raid/format_1.hpp"

namespace packraid::testing {
namespace {

constexpr const char* vfs_name = "fake-disk";
constexpr int sector_bytes = 512;
constexpr std::size_t block_bytes = 4096;

struct Handle : sqlite3_file {
  FakeDisk* disk = nullptr;
  std::shared_ptr<FakeDisk::File> file;
  std::map<int, std::vector<char>> shared_memory;
};

Handle& handle(sqlite3_file* file) { return *static_cast<Handle*>(file); }
FakeDisk& disk_of(sqlite3_vfs* vfs) { return *static_cast<FakeDisk*>(vfs->pAppData); }

void put(std::string& contents, const FakeDisk::Write& write) {
  if (!write.bytes) return contents.resize(write.offset);
  contents.resize(std::max(contents.size(), write.offset + write.bytes->size()));
  contents.replace(write.offset, write.bytes->size(), *write.bytes);
}

const sqlite3_io_methods file_methods{
    .iVersion = 2,
    .xClose =
        [](sqlite3_file* f) {
          handle(f).~Handle();
          return SQLITE_OK;
        },
    .xRead =
        [](sqlite3_file* f, void* into, int size, sqlite3_int64 offset) {
          return handle(f).disk->read(*handle(f).file, static_cast<char*>(into), size, offset);
        },
    .xWrite =
        [](sqlite3_file* f, const void* from, int size, sqlite3_int64 offset) {
          return handle(f).disk->write_blocks(*handle(f).file, offset,
                                              std::string_view(static_cast<const char*>(from), size));
        },
    .xTruncate =
        [](sqlite3_file* f, sqlite3_int64 size) {
          return handle(f).disk->write(*handle(f).file, {static_cast<std::size_t>(size)});
        },
    .xSync = [](sqlite3_file* f, int) { return handle(f).disk->sync(*handle(f).file); },
    .xFileSize =
        [](sqlite3_file* f, sqlite3_int64* size) {
          *size = std::ssize(handle(f).file->seen);
          return SQLITE_OK;
        },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock =
        [](sqlite3_file*, int* locked) {
          *locked = 0;
          return SQLITE_OK;
        },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return sector_bytes; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_POWERSAFE_OVERWRITE; },
    .xShmMap =
        [](sqlite3_file* f, int region, int size, int, void volatile** memory) {
          *memory = handle(f).shared_memory.try_emplace(region, size).first->second.data();
          return SQLITE_OK;
        },
    .xShmLock = [](sqlite3_file*, int, int, int) { return SQLITE_OK; },
    .xShmBarrier = [](sqlite3_file*) {},
    .xShmUnmap =
        [](sqlite3_file* f, int) {
          handle(f).shared_memory.clear();
          return SQLITE_OK;
        },
};

int open_file(sqlite3_vfs* vfs, const char* name, sqlite3_file* memory, int flags, int* granted) {
  memory->pMethods = nullptr;
  FakeDisk& disk = disk_of(vfs);
  if (disk.halted()) return SQLITE_CANTOPEN;
  auto file = std::make_shared<FakeDisk::File>();
  if (name != nullptr) file = disk.files.try_emplace(name, file).first->second;
  new (memory) Handle{{&file_methods}, &disk, file};
  if (granted != nullptr) *granted = flags;
  return SQLITE_OK;
}

}  // namespace

FakeDisk::FakeDisk(std::uint64_t seed)
    : vfs_(std::make_unique<sqlite3_vfs>(*sqlite3_vfs_find(nullptr))), random_(seed) {
  vfs_->szOsFile = sizeof(Handle);
  vfs_->zName = vfs_name;
  vfs_->pAppData = this;
  vfs_->xOpen = open_file;
  vfs_->xDelete = [](sqlite3_vfs* vfs, const char* name, int) {
    if (disk_of(vfs).halted()) return SQLITE_IOERR_DELETE;
    disk_of(vfs).files.erase(name);
    return SQLITE_OK;
  };
  vfs_->xAccess = [](sqlite3_vfs* vfs, const char* name, int, int* exists) {
    const auto found = disk_of(vfs).files.find(name);
    *exists = found != disk_of(vfs).files.end() && !found->second->seen.empty();
    return SQLITE_OK;
  };
  vfs_->xFullPathname = [](sqlite3_vfs*, const char* name, int size, char* full) {
    sqlite3_snprintf(size, full, "%s", name);
    return SQLITE_OK;
  };
  vfs_->xGetLastError = nullptr;
  sqlite3_vfs_register(vfs_.get(), 0);
}

FakeDisk::~FakeDisk() { sqlite3_vfs_unregister(vfs_.get()); }

Result<std::unique_ptr<persistence::Store>> FakeDisk::open_store() const {
  // Frequent checkpoints, so that faults strike those too.
  return persistence::open_sqlite_store(persistence::ledger_file_name, services::format_1_conversion(),
                                        {.checkpoint_pages = 50, .vfs = vfs_name});
}

bool FakeDisk::strikes(DiskFault fault) {
  if (!armed_ || armed_->first != fault || armed_->second-- > 0) return false;
  armed_.reset();
  return true;
}

int FakeDisk::read(const File& file, char* into, std::size_t size, std::size_t offset) {
  if (halted_ || strikes(DiskFault::failed_read)) return SQLITE_IOERR_READ;
  std::memset(into, 0, size);
  return offset < file.seen.size() && file.seen.copy(into, size, offset) == size ? SQLITE_OK
                                                                                 : SQLITE_IOERR_SHORT_READ;
}

int FakeDisk::write(File& file, Write write) {
  if (halted_) return SQLITE_IOERR_WRITE;
  if (write.bytes && (full_ || strikes(DiskFault::no_space))) return SQLITE_FULL;
  halted_ = strikes(DiskFault::halt);
  const bool failed = halted_ || strikes(DiskFault::failed_write);
  if (failed && write.bytes) write.bytes->resize(random_.below(write.bytes->size() + 1));
  put(file.seen, write);
  file.unsynced.push_back(std::move(write));
  return failed ? SQLITE_IOERR_WRITE : SQLITE_OK;
}

int FakeDisk::write_blocks(File& file, std::size_t offset, std::string_view bytes) {
  ++file.write_count;
  while (!bytes.empty()) {
    const std::string_view block = bytes.substr(0, block_bytes - offset % block_bytes);
    if (const int code = write(file, {offset, std::string(block)}); code != SQLITE_OK) return code;
    offset += block.size();
    bytes.remove_prefix(block.size());
  }
  return SQLITE_OK;
}

int FakeDisk::sync(File& file) {
  halted_ = halted_ || strikes(DiskFault::halt);
  const bool failed = halted_ || strikes(DiskFault::failed_sync);
  // A sync that reports failure, or is cut short, may still have done its work.
  if (!failed || random_.chance(0.3)) {
    for (const Write& write : std::exchange(file.unsynced, {})) put(file.synced, write);
  }
  return failed ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

void FakeDisk::restart(bool power_cut) {
  halted_ = false;
  if (!power_cut) return;
  const double kept = random_.chance(0.5) ? 0 : random_.unit();
  for (const auto& [name, file] : files) {
    for (Write& write : std::exchange(file->unsynced, {})) {
      if (!random_.chance(kept)) continue;
      if (write.bytes && random_.chance(0.2))
        write.bytes->resize(random_.below(write.bytes->size() / sector_bytes + 1) * sector_bytes);
      put(file->synced, write);
    }
    file->seen = file->synced;
  }
}

}  // namespace packraid::testing
