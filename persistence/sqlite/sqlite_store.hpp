#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "persistence/store.hpp"

namespace packraid::persistence {

class Database;

/// The ledger's file in a data folder.
constexpr const char* ledger_file_name = "ledger.db";

struct SqliteSettings {
  Millis busy_timeout{3000};    ///< How long a write waits for another process's lock.
  int checkpoint_pages = 2000;  ///< Of 4 KiB. The write-ahead log is copied into the file at this length.
  std::string vfs;              ///< Empty: the real file system.
};

/// Opens a ledger, creating it or bringing its schema up to date, wholly or not at all.
Result<std::unique_ptr<Store>> open_sqlite_store(const std::filesystem::path& file,
                                                 const Format1Conversion& conversion,
                                                 const SqliteSettings& settings = {});
/// Opens one only to read, and leaves the file as it is. An older format is shown as today's; format 1 with
/// no requests.
Result<std::unique_ptr<Store>> read_sqlite_store(const std::filesystem::path& file,
                                                 const Format1Conversion& conversion);
/// Of a connection that shows today's format.
std::unique_ptr<Store> sqlite_store_on(std::shared_ptr<Database> database);

}  // namespace packraid::persistence
