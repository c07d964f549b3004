#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "sim/core/result.hpp"
#include "sim/core/time.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace packraid::persistence {

/// Before any other call of SQLite's. It may be repeated.
void configure_sqlite();

/// Bytes that are not text.
struct Blob {
  std::string_view bytes;
};

/// A running statement. What was bound to it must outlive it.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}

  void bind(std::int64_t value);
  void bind(Millis value) { bind(value.count()); }
  void bind(const std::optional<Millis>& value);
  void bind(std::string_view text);
  void bind(Blob blob);

  /// Moves to the next row, if there is one.
  bool next();
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  std::optional<Millis> optional_time(int column) const {
    return is_null(column) ? std::nullopt : std::optional(Millis(integer(column)));
  }
  std::string bytes(int column) const;

 private:
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };

  std::unique_ptr<sqlite3_stmt, Reset> statement_;
  int bound_ = 0;
};

/// One SQLite connection. A statement that fails throws, and `attempt` turns that into an Error.
class Database {
 public:
  enum class Access : std::uint8_t { read, write_or_create };

  /// An empty `vfs` means the real file system.
  static Result<Database> open(const std::filesystem::path& file, const std::string& vfs, Millis busy_timeout,
                               Access access = Access::write_or_create);

  Status attempt(const std::function<void()>& work);
  /// Starts with the statement `begin`. Commits if `work` returns; rolls back if anything fails.
  Status transaction(const char* begin, const std::function<void()>& work);

  /// `sql` is a literal: statements are prepared once, and found again by its address.
  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    Rows rows(prepared(sql));
    (rows.bind(values), ...);
    return rows;
  }
  template <class... Values>
  void run(const char* sql, const Values&... values) {
    query(sql, values...).next();
  }
  /// The first column of the first row; 0 for no row, or null.
  template <class... Values>
  std::int64_t integer(const char* sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }
  void run_script(const std::string& sql);
  /// As `query`, for SQL that is put together: its statement is found again by its text.
  Rows query_text(const std::string& sql) { return query(texts_.insert(sql).first->c_str()); }
  /// Ends the transaction, if there is one.
  void roll_back();
  /// Copies every page of another database over this one.
  void overwrite_with(Database& other);

  /// SQLite copies a long write-ahead log into the file inside the commit that made it long, whose callers
  /// then wait for that too. After this, only `checkpoint_if_due` does so, for a log of at least `pages`.
  void defer_checkpoints(int pages);
  /// Between transactions. One that fails loses nothing, and is due again after the next commit.
  void checkpoint_if_due();

 private:
  struct Checkpoints {
    int at_pages = 0;
    bool is_due = false;
  };

  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepared(const char* sql);

  std::unique_ptr<Checkpoints> checkpoints_;  ///< SQLite has its address, which a move must not change.
  std::unique_ptr<sqlite3, Close> connection_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements_;
  std::set<std::string> texts_;
};

}  // namespace packraid::persistence
