#include "services/raid/backup.hpp"

#include <unistd.h>

#include <utility>

#include "persistence/folder_lock.hpp"
#include "persistence/ledger_files.hpp"
#include "persistence/sqlite_store.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

namespace fs = std::filesystem;

/// A ledger that is being made beside its place. It is deleted unless it has been moved there.
class Draft {
 public:
  explicit Draft(const fs::path& place) : path_(fmt::format("{}.partial-{}", place.string(), getpid())) {
    persistence::remove_ledger(path_);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { persistence::remove_ledger(path_); }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

bool is_there(const fs::path& path) {
  std::error_code unknown;
  return fs::exists(path, unknown);
}

/// A ledger with no epoch is given a new one when it is next served.
Status clear_epoch(const fs::path& ledger) {
  return TRY(persistence::open_sqlite_store(ledger))->write([](persistence::Tables& tables) {
    persistence::Head head = tables.head();
    head.epoch = 0;
    tables.put_head(head);
  });
}

}  // namespace

Result<LedgerSummary> back_up_ledger(const fs::path& data, const fs::path& backup) {
  if (is_there(backup)) {
    return fail(Code::already_exists, "BACKUP_EXISTS", "{} is there already; name a new file",
                in_quotes(backup.string()));
  }
  const Draft draft(backup);
  TRY(persistence::copy_ledger(data / persistence::ledger_file_name, draft.path()));
  const LedgerSummary summary = TRY(audit_ledger(draft.path()));
  TRY(persistence::move_ledger(draft.path(), backup));
  return summary;
}

Result<Restored> restore_ledger(const fs::path& backup, const fs::path& data) {
  const persistence::FolderLock lock = TRY(persistence::FolderLock::take(data));
  const fs::path ledger = data / persistence::ledger_file_name;
  const Draft draft(ledger);
  TRY(persistence::copy_ledger(backup, draft.path()));
  TRY(clear_epoch(draft.path()));
  Restored restored{TRY(audit_ledger(draft.path()))};

  fs::path aside;
  for (int number = 1; aside.empty() || is_there(aside); ++number)
    aside = data / fmt::format("replaced-{}.db", number);
  if (is_there(ledger)) restored.replaced = aside;
  TRY(persistence::move_ledger(ledger,
                               aside));  // Also a log with no database, which would spoil the new one.
  TRY(persistence::move_ledger(draft.path(), ledger));
  return restored;
}

}  // namespace packraid::services
