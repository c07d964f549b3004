#include "persistence/sqlite_store.hpp"

#include "persistence/schema.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::persistence {
namespace {

// A commit syncs the write-ahead log, which is cut back to 24 MiB if a burst left it longer.
// The cache is small because SQLite walks all of it at most commits that split a page, while a miss costs
// only a read from the kernel's cache. Debian's default would write each forgotten page again, as zeros.
constexpr const char* durability = R"sql(
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA wal_autocheckpoint = {};
PRAGMA journal_size_limit = 25165824;
PRAGMA cache_size = -4096;
PRAGMA secure_delete = FAST;
)sql";

/// From `SELECT * FROM raids`.
RaidRow raid_from(const Rows& rows) {
  return {rows.integer(0), rows.bytes(1),
          rows.is_null(2) ? std::nullopt : std::optional(Millis(rows.integer(2))), rows.integer(3),
          rows.bytes(4)};
}

std::optional<RaidRow> first_raid(Rows rows) {
  return rows.next() ? std::optional(raid_from(rows)) : std::nullopt;
}

std::vector<RaidRow> all_raids(Rows rows) {
  std::vector<RaidRow> raids;
  while (rows.next()) raids.push_back(raid_from(rows));
  return raids;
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
  explicit SqliteStore(Database database) : db_(std::move(database)) {}

  Status read(const Work& work) override {
    return db_.transaction("BEGIN", [&] { work(*this); });
  }

  Status write(const Work& work) override {
    return db_.transaction("BEGIN IMMEDIATE", [&] { work(*this); });
  }

 private:
  Head head() override {
    Rows rows = db_.query("SELECT * FROM head");
    rows.next();
    return {rows.integer(0), Millis(rows.integer(1)), rows.integer(2),
            rows.integer(3), rows.integer(4),         rows.integer(5)};
  }

  void put_head(const Head& head) override {
    db_.run(
        "UPDATE head SET (epoch, clock_ms, last_event, forgotten_through, last_raid, last_raccoon) = (?, ?, "
        "?, ?, ?, ?)",
        head.epoch, head.clock, head.last_event, head.forgotten_through, head.last_raid, head.last_raccoon);
  }

  std::optional<std::string> hideout(std::string_view id) override {
    Rows rows = db_.query("SELECT record FROM hideouts WHERE id = ?", id);
    return rows.next() ? std::optional(rows.bytes(0)) : std::nullopt;
  }

  std::vector<std::string> hideout_ids(std::string_view after, int most) override {
    Rows rows = db_.query("SELECT id FROM hideouts WHERE id > ? ORDER BY id LIMIT ?", after, most);
    std::vector<std::string> ids;
    while (rows.next()) ids.push_back(rows.bytes(0));
    return ids;
  }

  void put_hideout(std::string_view id, std::string_view record) override {
    db_.run("INSERT INTO hideouts VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET record = ?2", id,
            Blob{record});
  }

  std::vector<DepartedRow> departed(std::string_view hideout, std::int64_t at_most_id, int most) override {
    Rows rows = db_.query(
        "SELECT raccoon, record FROM departed WHERE hideout = ? AND raccoon <= ? ORDER BY raccoon DESC LIMIT "
        "?",
        hideout, at_most_id, most);
    std::vector<DepartedRow> found;
    while (rows.next()) found.push_back({rows.integer(0), rows.bytes(1)});
    return found;
  }

  void add_departed(std::string_view hideout, const DepartedRow& row) override {
    db_.run("INSERT INTO departed VALUES (?, ?, ?)", hideout, row.raccoon, Blob{row.record});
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
    Rows rows =
        db_.query("SELECT next_deadline FROM raids WHERE next_deadline IS NOT NULL ORDER BY 1 LIMIT 1");
    return rows.next() ? std::optional(Millis(rows.integer(0))) : std::nullopt;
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

  std::vector<RaidRow> active_raids(std::string_view hideout) override {
    return all_raids(
        db_.query("SELECT * FROM raids WHERE hideout = ? AND completed_event = 0 ORDER BY id", hideout));
  }

  std::vector<RaidRow> completed_raids(std::string_view hideout, std::int64_t at_most_event,
                                       int most) override {
    return all_raids(
        db_.query("SELECT * FROM raids WHERE hideout = ? AND completed_event BETWEEN 1 AND ? "
                  "ORDER BY completed_event DESC LIMIT ?",
                  hideout, at_most_event, most));
  }

  void add_event(const EventRow& row) override {
    db_.run("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row.number, row.hideout, row.kind, row.logged_at,
            Blob{row.record});
  }

  EventPage events(const EventFilter& filter, std::int64_t after, int most) override {
    Rows rows = filter.hideout.empty()
                    ? db_.query("SELECT * FROM events WHERE number > ? ORDER BY number", after)
                    : db_.query("SELECT * FROM events WHERE hideout = ? AND number > ? ORDER BY number",
                                filter.hideout, after);
    EventPage page{.searched_through = after};
    for (int seen = 0; seen < most; ++seen) {
      page.reached_end = !rows.next();
      if (page.reached_end) break;
      page.searched_through = rows.integer(0);
      const int kind = static_cast<int>(rows.integer(2));
      if (filter.kind != 0 && filter.kind != kind) continue;
      page.events.push_back({rows.integer(0), rows.bytes(1), kind, Millis(rows.integer(3)), rows.bytes(4)});
    }
    return page;
  }

  std::optional<RequestRow> request(std::string_view id) override {
    Rows rows = db_.query("SELECT arguments, code, reason, reply FROM requests WHERE id = ?", id);
    if (!rows.next()) return std::nullopt;
    if (rows.integer(1) == 0) return RequestRow{rows.bytes(0), rows.bytes(3)};
    return RequestRow{rows.bytes(0), Error{static_cast<Code>(rows.integer(1)), rows.bytes(2), rows.bytes(3)}};
  }

  void add_request(std::string_view id, Millis now, const RequestRow& row) override {
    const Error refusal = row.outcome ? Error{} : row.outcome.error();
    db_.run("INSERT INTO requests VALUES (NULL, ?, ?, ?, ?, ?, ?)", id, now, Blob{row.arguments},
            row.outcome ? 0 : static_cast<int>(refusal.code), refusal.reason,
            Blob{row.outcome ? *row.outcome : refusal.message});
  }

  std::int64_t forget_events(Millis time, std::int64_t keep, int most) override {
    const std::int64_t newest = db_.integer("SELECT max(number) FROM events");
    const std::int64_t last = last_to_forget(
        db_.query("SELECT number, at_ms FROM events ORDER BY 1 LIMIT ?", most), time, newest - keep);
    if (last > 0) db_.run("DELETE FROM events WHERE number <= ?", last);
    return last;
  }

  void forget_requests(Millis time, std::int64_t keep, int most) override {
    const std::int64_t newest = db_.integer("SELECT max(number) FROM requests");
    const std::int64_t last = last_to_forget(
        db_.query("SELECT number, at_ms FROM requests ORDER BY 1 LIMIT ?", most), time, newest - keep);
    if (last > 0) db_.run("DELETE FROM requests WHERE number <= ?", last);
  }

  Database db_;
};

Result<std::unique_ptr<Store>> open_store(const std::filesystem::path& file, const SqliteSettings& settings) {
  Database database = TRY(Database::open(file, settings.vfs, settings.busy_timeout));
  TRY(migrate(database, schema_steps()));
  TRY(database.attempt([&] { database.run_script(fmt::format(durability, settings.checkpoint_pages)); }));
  return std::unique_ptr<Store>(std::make_unique<SqliteStore>(std::move(database)));
}

}  // namespace

Result<std::unique_ptr<Store>> open_sqlite_store(const std::filesystem::path& file,
                                                 const SqliteSettings& settings) {
  Result<std::unique_ptr<Store>> store = open_store(file, settings);
  if (store) return store;
  const Error& error = store.error();
  return fail(error.code, error.reason, "cannot open {}: {}", in_quotes(file.string()), error.message);
}

Result<std::unique_ptr<Store>> read_sqlite_store(const std::filesystem::path& file) {
  return std::unique_ptr<Store>(std::make_unique<SqliteStore>(TRY(open_to_read(file))));
}

}  // namespace packraid::persistence
