#include "persistence/sqlite/sqlite_store.hpp"

#include "persistence/sqlite/buffered_log_vfs.hpp"
#include "persistence/sqlite/format_1.hpp"
#include "persistence/sqlite/head_queries.hpp"
#include "persistence/sqlite/record_queries.hpp"
#include "persistence/sqlite/schema.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::persistence {
namespace {

// BufferedLogVfs relies on the first. Without the second, Debian's SQLite would write each freed page again,
// as zeros.
constexpr const char* before_first_write = "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST";

// A commit syncs the write-ahead log, which is cut back to 24 MiB if a burst left it longer.
// The cache is small because SQLite walks all of it at most commits that split a page, while a miss costs
// only a read from the kernel's cache.
constexpr const char* durability = R"sql(
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA journal_size_limit = 25165824;
PRAGMA cache_size = -2048;
)sql";

// Both halves come in order from an index, so they are merged as they are read, and nothing is sorted.
constexpr const char* events_of_hideout = R"sql(
SELECT * FROM events WHERE hideout = ?1 AND number > ?2
UNION ALL
SELECT event, hideout, kind, at_ms, record FROM run_players CROSS JOIN events ON number = event
  WHERE player = ?1 AND event > ?2
ORDER BY 1
)sql";

/// From `SELECT * FROM runs`.
RunRow run_from(const Rows& rows) {
  return {rows.bytes(0), rows.integer(1), rows.optional_time(2), rows.integer(3), rows.bytes(4)};
}

std::optional<RunRow> first_run(Rows rows) {
  return rows.next() ? std::optional(run_from(rows)) : std::nullopt;
}

/// From rows of (number, time), oldest first: the last of the leading rows that are to be forgotten, or 0.
std::int64_t last_to_forget(Rows rows, Millis time, std::int64_t through_number) {
  std::int64_t last = 0;
  while (rows.next() && (rows.integer(0) <= through_number || Millis(rows.integer(1)) < time))
    last = rows.integer(0);
  return last;
}

class SqliteStore final : public Store, private Tables {
 public:
  explicit SqliteStore(std::shared_ptr<Database> database,
                       std::optional<Format1Conversion> from_format_1 = {})
      : owned_(std::move(database)), from_format_1_(std::move(from_format_1)) {}

  Status read(const Work& work, std::span<const RecordKey> /*expected*/) override {
    return db_.transaction("BEGIN", [&] { work(*this); });
  }

  Status write(const Work& work, std::span<const RecordKey> /*expected*/) override {
    db_.checkpoint_if_due();
    Status written = db_.transaction("BEGIN IMMEDIATE", [&] { work(*this); });
    if (!written) earlier_epochs_.reset();
    return written;
  }

 private:
  Head head() override {
    Head head = read_counters(db_);
    head.earlier_epochs = earlier_epochs();
    return head;
  }

  void put_head(const Head& head) override {
    write_counters(db_, head);
    if (head.earlier_epochs == earlier_epochs()) return;
    write_earlier_epochs(db_, head.earlier_epochs);
    earlier_epochs_ = head.earlier_epochs;
  }

  const std::vector<EarlierEpoch>& earlier_epochs() {
    if (!earlier_epochs_) earlier_epochs_ = read_earlier_epochs(db_);
    return *earlier_epochs_;
  }

  std::optional<std::string> hideout(std::string_view id) override {
    return record({Table::hideouts, std::string(id)});
  }

  std::vector<std::string> hideout_ids(std::string_view after, int max_rows) override {
    Rows rows = db_.query("SELECT id FROM hideouts WHERE id > ? ORDER BY id LIMIT ?", after, max_rows);
    std::vector<std::string> ids;
    while (rows.next()) ids.push_back(rows.bytes(0));
    return ids;
  }

  void put_hideout(std::string_view id, std::string_view record) override {
    db_.run("INSERT INTO hideouts VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET record = ?2", id,
            Blob{record});
  }

  std::vector<DepartedRow> departed(std::string_view hideout, std::int64_t at_most_id,
                                    int max_rows) override {
    Rows rows = db_.query(
        "SELECT raccoon, record FROM departed WHERE hideout = ? AND raccoon <= ? ORDER BY raccoon DESC LIMIT "
        "?",
        hideout, at_most_id, max_rows);
    std::vector<DepartedRow> found;
    while (rows.next())
      found.push_back({rows.integer(0), converted(Table::departed, hideout, rows.integer(0), rows.bytes(1))});
    return found;
  }

  void add_departed(std::string_view hideout, const DepartedRow& row) override {
    db_.run("INSERT OR REPLACE INTO departed VALUES (?, ?, ?)", hideout, row.raccoon, Blob{row.record});
  }

  std::optional<RaidRow> raid(std::int64_t id) override {
    return first_raid(db_.query("SELECT * FROM raids WHERE id = ?", id));
  }

  void put_raid(const RaidRow& row) override {
    db_.run(
        "INSERT INTO raids VALUES (?1, ?2, ?3, ?4, ?5) "
        "ON CONFLICT (id) DO UPDATE SET next_deadline = ?3, completed_event = ?4, record = ?5",
        row.id, row.hideout, row.next_deadline, row.completed_event, Blob{row.record});
  }

  std::optional<Millis> earliest_deadline() override {
    Rows rows = db_.query(
        "SELECT next_deadline FROM raids WHERE next_deadline IS NOT NULL UNION ALL "
        "SELECT next_deadline FROM runs WHERE next_deadline IS NOT NULL ORDER BY 1 LIMIT 1");
    return rows.next() ? rows.optional_time(0) : std::nullopt;
  }

  std::optional<RaidRow> first_due(std::string_view hideout, Millis now) override {
    if (hideout.empty()) {
      return first_raid(
          db_.query("SELECT * FROM raids WHERE next_deadline <= ? ORDER BY next_deadline, id LIMIT 1", now));
    }
    return first_raid(
        db_.query("SELECT * FROM raids WHERE hideout = ? AND completed_event = 0 AND next_deadline <= ? "
                  "ORDER BY next_deadline, id LIMIT 1",
                  hideout, now));
  }

  std::vector<RaidRow> raids_by_deadline(Millis after, std::int64_t after_id, int max_rows) override {
    return all_raids(
        db_.query("SELECT * FROM raids WHERE next_deadline >= ?1 AND (next_deadline > ?1 OR id > ?2) "
                  "ORDER BY next_deadline, id LIMIT ?3",
                  after, after_id, max_rows));
  }

  std::vector<RaidRow> active_raids(std::string_view hideout) override {
    return all_raids(
        db_.query("SELECT * FROM raids WHERE hideout = ? AND completed_event = 0 ORDER BY id", hideout));
  }

  std::vector<RaidRow> completed_raids(std::string_view hideout, std::int64_t at_most_event,
                                       int max_rows) override {
    return all_raids(
        db_.query("SELECT * FROM raids WHERE hideout = ? AND completed_event BETWEEN 1 AND ? "
                  "ORDER BY completed_event DESC LIMIT ?",
                  hideout, at_most_event, max_rows));
  }

  std::optional<RunRow> run(std::string_view session, std::int64_t epoch) override {
    return first_run(db_.query("SELECT * FROM runs WHERE session = ? AND epoch = ?", session, epoch));
  }

  void put_run(const RunRow& row) override {
    db_.run(
        "INSERT INTO runs VALUES (?1, ?2, ?3, ?4, ?5) "
        "ON CONFLICT (session, epoch) DO UPDATE SET next_deadline = ?3, completed_event = ?4, record = ?5",
        row.session, row.epoch, row.next_deadline, row.completed_event, Blob{row.record});
  }

  std::optional<RunRow> first_due_run(Millis now) override {
    return first_run(
        db_.query("SELECT * FROM runs WHERE next_deadline <= ? ORDER BY next_deadline LIMIT 1", now));
  }

  void add_run_player(std::string_view player, const RunRow& row) override {
    db_.run("INSERT OR REPLACE INTO run_players VALUES (?, ?, ?, ?)", player, row.completed_event,
            row.session, row.epoch);
  }

  std::vector<RunRow> completed_runs(std::string_view player, std::int64_t at_most_event,
                                     int max_rows) override {
    Rows rows = db_.query(
        "SELECT runs.* FROM run_players CROSS JOIN runs USING (session, epoch) "
        "WHERE player = ? AND event <= ? ORDER BY event DESC LIMIT ?",
        player, at_most_event, max_rows);
    std::vector<RunRow> runs;
    while (rows.next()) runs.push_back(run_from(rows));
    return runs;
  }

  std::vector<KeyedRecord> held_rewards(std::string_view player) override {
    Rows rows = db_.query("SELECT event, record FROM held_rewards WHERE player = ? ORDER BY event", player);
    std::vector<KeyedRecord> held;
    while (rows.next())
      held.push_back({{Table::held_rewards, std::string(player), rows.integer(0)}, rows.bytes(1)});
    return held;
  }

  void add_held_reward(const KeyedRecord& reward) override {
    db_.run("INSERT OR REPLACE INTO held_rewards VALUES (?, ?, ?)", reward.key.name, reward.key.number,
            Blob{reward.record});
  }

  void remove_held_reward(const RecordKey& key) override {
    db_.run("DELETE FROM held_rewards WHERE player = ? AND event = ?", key.name, key.number);
  }

  void add_event(const EventRow& row) override {
    db_.run("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row.number, row.hideout, row.kind, row.logged_at,
            Blob{row.record});
  }

  EventPage events(const EventFilter& filter, std::int64_t after, int max_rows) override {
    Rows rows = filter.hideout.empty()
                    ? db_.query("SELECT * FROM events WHERE number > ? ORDER BY number", after)
                    : db_.query(events_of_hideout, filter.hideout, after);
    EventPage page{.searched_through = after};
    for (int seen = 0; seen < max_rows; ++seen) {
      page.reached_end = !rows.next();
      if (page.reached_end) break;
      page.searched_through = rows.integer(0);
      const int kind = static_cast<int>(rows.integer(2));
      if (filter.kind != 0 && filter.kind != kind) continue;
      EventRow& row =
          page.events.emplace_back(EventRow{rows.integer(0), rows.bytes(1), kind, Millis(rows.integer(3))});
      row.record = converted(Table::events, row.hideout, row.number, rows.bytes(4));
    }
    return page;
  }

  void add_request(std::string_view id, Millis now, std::string_view record) override {
    db_.run("INSERT INTO requests VALUES (NULL, ?, ?, ?)", id, now, Blob{record});
  }

  std::optional<std::string> record(const RecordKey& key) override {
    std::optional<std::string> found = find_record(db_, key);
    if (!found) return found;
    return converted(key.table, key.name, key.number, *std::move(found));
  }

  std::optional<KeyedRecord> next_record(const RecordKey& key) override {
    std::optional<KeyedRecord> next = find_next_record(db_, key);
    if (next) next->record = converted(key.table, next->key.name, next->key.number, std::move(next->record));
    return next;
  }

  void replace_record(const RecordKey& key, std::string_view record) override {
    update_record(db_, key, record);
  }

  void archive_record(const RecordKey& key) override {
    if (const std::optional<std::string> found = find_record(db_, key))
      db_.run("INSERT INTO archive VALUES (?, ?, ?, ?)", static_cast<int>(key.table), key.name, key.number,
              Blob{*found});
  }

  bool set_aside(const RecordKey& key, std::string_view reason) override {
    return set_record_aside(db_, key, reason);
  }

  void clear_set_aside(const RecordKey& key) override {
    db_.run("DELETE FROM set_aside WHERE (source, name, number) = (?, ?, ?)", static_cast<int>(key.table),
            key.name, key.number);
  }

  Damage all_set_aside() override {
    Damage damage;
    for (Rows rows = db_.query("SELECT * FROM set_aside"); rows.next();)
      damage[{static_cast<Table>(rows.integer(0)), rows.bytes(1), rows.integer(2)}] = rows.bytes(3);
    return damage;
  }

  SetAsideCounts count_set_aside() override {
    const std::int64_t raids =
        db_.integer("SELECT count(*) FROM set_aside WHERE source = ?", static_cast<int>(Table::raids));
    return {raids, db_.integer("SELECT count(*) FROM set_aside") - raids};
  }

  std::int64_t forget_events(Millis time, std::int64_t keep, int max_rows) override {
    const std::int64_t newest = db_.integer("SELECT max(number) FROM events");
    const std::int64_t last = last_to_forget(
        db_.query("SELECT number, at_ms FROM events ORDER BY 1 LIMIT ?", max_rows), time, newest - keep);
    if (last > 0) db_.run("DELETE FROM events WHERE number <= ?", last);
    return last;
  }

  void forget_requests(Millis time, std::int64_t keep, int max_rows) override {
    const std::int64_t newest = db_.integer("SELECT max(number) FROM requests");
    const std::int64_t last = last_to_forget(
        db_.query("SELECT number, at_ms FROM requests ORDER BY 1 LIMIT ?", max_rows), time, newest - keep);
    if (last > 0) db_.run("DELETE FROM requests WHERE number <= ?", last);
  }

  std::string converted(Table table, std::string_view name, std::int64_t number, std::string record) const {
    if (!from_format_1_) return record;
    return from_format_1_->record({{table, std::string(name), number}, record}).value_or(record);
  }

  /// From `SELECT * FROM raids`.
  RaidRow raid_from(const Rows& rows) const {
    RaidRow row{rows.integer(0), rows.bytes(1), rows.optional_time(2), rows.integer(3)};
    row.record = converted(Table::raids, row.hideout, row.id, rows.bytes(4));
    return row;
  }

  std::optional<RaidRow> first_raid(Rows rows) const {
    return rows.next() ? std::optional(raid_from(rows)) : std::nullopt;
  }

  std::vector<RaidRow> all_raids(Rows rows) const {
    std::vector<RaidRow> raids;
    while (rows.next()) raids.push_back(raid_from(rows));
    return raids;
  }

  std::shared_ptr<Database> owned_;
  Database& db_ = *owned_;
  std::optional<Format1Conversion> from_format_1_;  ///< Only in a reader of that format.
  /// As stored. Every transaction asks for them, and no other process changes a ledger that is being served.
  std::optional<std::vector<EarlierEpoch>> earlier_epochs_;
};

struct WritingConnection {
  explicit WritingConnection(const std::string& base_vfs) : vfs(base_vfs) {}

  BufferedLogVfs vfs;
  Database database;
};

Result<std::unique_ptr<Store>> open_store(const std::filesystem::path& file,
                                          const Format1Conversion& conversion,
                                          const SqliteSettings& settings) {
  const auto writer = std::make_shared<WritingConnection>(settings.vfs);
  Database& database = writer->database =
      TRY(Database::open(file, writer->vfs.name(), settings.busy_timeout));
  TRY(database.attempt([&] { database.run_script(before_first_write); }));
  bool rewritten = false;
  TRY(migrate(database, schema_steps(), [&](std::int64_t version) {
    if (version == 2) rewritten = convert_from_format_1(database, conversion);
  }));
  TRY(database.attempt([&] {
    // The log has grown as large as the ledger.
    if (rewritten) database.run_script("PRAGMA wal_checkpoint(TRUNCATE)");
    database.run_script(durability);
    database.defer_checkpoints(settings.checkpoint_pages);
  }));
  return sqlite_store_on(std::shared_ptr<Database>(writer, &database));
}

}  // namespace

Result<std::unique_ptr<Store>> open_sqlite_store(const std::filesystem::path& file,
                                                 const Format1Conversion& conversion,
                                                 const SqliteSettings& settings) {
  Result<std::unique_ptr<Store>> store = open_store(file, conversion, settings);
  if (store) return store;
  const Error& error = store.error();
  return reworded(error, "cannot open {}: {}", in_quotes(file.string()), error.message);
}

Result<std::unique_ptr<Store>> read_sqlite_store(const std::filesystem::path& file,
                                                 const Format1Conversion& conversion) {
  Database database = TRY(open_to_read(file));
  std::optional<Format1Conversion> needed;
  TRY(database.attempt([&] {
    if (show_as_newest_format(database) == 1) needed = conversion;
  }));
  return std::unique_ptr<Store>(
      std::make_unique<SqliteStore>(std::make_shared<Database>(std::move(database)), std::move(needed)));
}

std::unique_ptr<Store> sqlite_store_on(std::shared_ptr<Database> database) {
  return std::make_unique<SqliteStore>(std::move(database));
}

}  // namespace packraid::persistence
