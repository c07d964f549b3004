#include "persistence/sqlite/database.hpp"

#include <sqlite3.h>

#include <cstring>
#include <utility>

#include "persistence/sqlite/buffered_log_vfs.hpp"
#include "persistence/store.hpp"
#include "sim/core/fail.hpp"

namespace packraid::persistence {
namespace {

Error last_error(sqlite3* connection) {
  const char* message = sqlite3_errmsg(connection);
  switch (sqlite3_errcode(connection)) {
    case SQLITE_BUSY:
      return fail("LEDGER_LOCKED", "another process has locked the ledger; try again");
    case SQLITE_FULL:
      return fail("DISK_FULL", "the ledger's disk is full; try again when it has space");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return fail("LEDGER_DAMAGED", "the ledger is damaged: {}", message);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY: {
      const int cause = sqlite3_system_errno(connection);
      return fail("STORAGE_FAILED", "the ledger's storage failed: {}",
                  cause != 0 ? std::strerror(cause) : message);
    }
    default:
      return fail("LEDGER_FAILED", "SQLite refused: {}", message);
  }
}

void expect_ok(int code, sqlite3* connection) {
  if (code != SQLITE_OK) throw StorageFailure(last_error(connection));
}

/// SQLite reads a null pointer as NULL, and an empty view may have one.
const char* start_of(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

void configure_sqlite() {
  // Statistics take a lock at each allocation. If SQLite has started already, this is refused and they stay.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

void Rows::Reset::operator()(sqlite3_stmt* statement) const { sqlite3_reset(statement); }

void Rows::bind(std::int64_t value) { sqlite3_bind_int64(statement_.get(), ++bound_, value); }

void Rows::bind(const std::optional<Millis>& value) {
  if (value) return bind(*value);
  sqlite3_bind_null(statement_.get(), ++bound_);
}

void Rows::bind(std::string_view text) {
  sqlite3_bind_text64(statement_.get(), ++bound_, start_of(text), text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

void Rows::bind(Blob blob) {
  sqlite3_bind_blob64(statement_.get(), ++bound_, start_of(blob.bytes), blob.bytes.size(), SQLITE_STATIC);
}

bool Rows::next() {
  const int code = sqlite3_step(statement_.get());
  if (code != SQLITE_ROW && code != SQLITE_DONE)
    throw StorageFailure(last_error(sqlite3_db_handle(statement_.get())));
  return code == SQLITE_ROW;
}

bool Rows::is_null(int column) const { return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL; }

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string Rows::bytes(int column) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return start == nullptr ? std::string()
                          : std::string(start, sqlite3_column_bytes(statement_.get(), column));
}

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }
void Database::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Result<Database> Database::open(const std::filesystem::path& file, const std::string& vfs,
                                Millis busy_timeout, Access access) {
  const int mode = access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  configure_sqlite();
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &connection, mode | SQLITE_OPEN_NOMUTEX,
                                   vfs.empty() ? nullptr : vfs.c_str());
  Database database;
  database.connection_.reset(connection);
  if (code != SQLITE_OK) return last_error(connection);
  sqlite3_busy_timeout(connection, static_cast<int>(busy_timeout.count()));
  return database;
}

Status Database::attempt(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const StorageFailure& failure) {
    roll_back();
    return failure.error;
  }
}

void Database::roll_back() {
  discard_buffered_log(connection_.get());
  if (sqlite3_get_autocommit(connection_.get()) == 0)
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::overwrite_with(Database& other) {
  sqlite3_backup* backup = sqlite3_backup_init(connection_.get(), "main", other.connection_.get(), "main");
  const bool whole = backup != nullptr && sqlite3_backup_step(backup, /*nPage=*/-1) == SQLITE_DONE;
  sqlite3_backup_finish(backup);
  if (!whole) throw StorageFailure(last_error(connection_.get()));
}

void Database::defer_checkpoints(int pages) {
  checkpoints_ = std::make_unique<Checkpoints>(Checkpoints{pages});
  const auto after_commit = [](void* state, sqlite3*, const char*, int log_pages) {
    auto& checkpoints = *static_cast<Checkpoints*>(state);
    checkpoints.is_due = log_pages >= checkpoints.at_pages;
    return SQLITE_OK;
  };
  sqlite3_wal_hook(connection_.get(), after_commit, checkpoints_.get());
}

void Database::checkpoint_if_due() {
  if (checkpoints_ && std::exchange(checkpoints_->is_due, false))
    sqlite3_wal_checkpoint(connection_.get(), "main");
}

Status Database::transaction(const char* begin, const std::function<void()>& work) {
  return attempt([&] {
    run(begin);
    work();
    run("COMMIT");
  });
}

void Database::run_script(const std::string& sql) {
  expect_ok(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr), connection_.get());
}

sqlite3_stmt* Database::prepared(const char* sql) {
  auto& kept = statements_[sql];
  if (!kept) {
    sqlite3_stmt* statement = nullptr;
    expect_ok(sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr),
              connection_.get());
    kept.reset(statement);
  }
  return kept.get();
}

}  // namespace packraid::persistence
