#pragma once

#include <memory>
#include <string>

struct sqlite3;

namespace packraid::persistence {

/// A file system for SQLite that passes the pages of a commit to the write-ahead log in a few large writes.
/// SQLite makes two for each page, neither of them aligned, which costs the kernel more than the sync does.
///
/// Bytes are held back until the log is next synced, read or measured. So it is only for a connection with
/// `synchronous = FULL`, which syncs each commit before it shows it to others. It must outlive that
/// connection.
class BufferedLogVfs {
 public:
  /// `base` names the file system that does the work. Empty: the real one.
  explicit BufferedLogVfs(const std::string& base);
  ~BufferedLogVfs();

  /// For `Database::open`, which fails if there is no such base.
  const std::string& name() const { return name_; }

 private:
  struct Registration;

  std::string name_;
  std::unique_ptr<Registration> registration_;
};

/// Call it when a transaction has failed. Without the write lock, what is held back could land on the pages
/// of another process's commit. It does nothing to a connection on another file system.
void discard_buffered_log(sqlite3* connection);

}  // namespace packraid::persistence
