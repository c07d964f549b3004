#include "services/raid/raid_service.hpp"

#include <spdlog/spdlog.h>
#include <zlib.h>

#include <array>
#include <limits>

#include "content/files/files.hpp"
#include "content/raids/load.hpp"
#include "persistence/postgres/postgres_store.hpp"
#include "persistence/sqlite/folder_lock.hpp"
#include "persistence/sqlite/sqlite_store.hpp"
#include "services/common/metrics.hpp"
#include "services/raid/backup.hpp"
#include "services/raid/format_1.hpp"
#include "services/raid/raid_routes.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/system_random.hpp"

namespace packraid::services {
namespace {

using Clock = std::chrono::steady_clock;

/// Each waits for the database most of its time. One feeds the watchers, and the others answer queries.
constexpr std::size_t replica_readers = 4;
constexpr Millis replica_forget_interval{250};
/// Longer than connecting to each of a few hosts that do not answer.
constexpr std::chrono::seconds max_round{60};

struct Content {
  std::shared_ptr<const raid::GameRules> game;
  std::vector<std::string> warnings;
  std::uint32_t checksum = 0;  ///< Of the rules' files, so that replicas which differ can be told apart.
};

Result<Content> load_content(const std::filesystem::path& folder) {
  content::Problems problems;
  Content loaded{std::make_shared<const raid::GameRules>(content::load_raid_game(folder, problems))};
  TRY(problems.status());
  for (const content::Problem& problem : problems.all()) loaded.warnings.push_back(describe(problem));
  for (const std::filesystem::path& file : content::toml_files_in(folder / "raids")) {
    const std::string text = TRY(content::read_file(file, std::numeric_limits<int>::max()));
    loaded.checksum = crc32_z(loaded.checksum, reinterpret_cast<const Bytef*>(text.data()), text.size());
  }
  return loaded;
}

Micros real_time() { return std::chrono::duration_cast<Micros>(Clock::now().time_since_epoch()); }

/// The ledger that changes are made on, and the others that share its store.
struct OpenLedgers {
  std::optional<persistence::FolderLock> lock;
  std::string place;  ///< For the log.
  std::unique_ptr<Ledger> writer;
  std::vector<std::unique_ptr<Ledger>> readers;
};

/// As `wire::system_random`, with one system call for many.
std::uint64_t next_ledger_seed() {
  thread_local std::array<std::uint64_t, wire::max_random_bytes_in_call / sizeof(std::uint64_t)> seeds;
  thread_local std::size_t unused = 0;
  if (unused == 0) {
    wire::fill_with_system_random(std::as_writable_bytes(std::span(seeds)));
    unused = seeds.size();
  }
  return seeds[--unused];
}

LedgerSettings ledger_settings(const RaidSettings& settings) {
  return {settings.time_scale, settings.retention, real_time, next_ledger_seed};
}

Result<OpenLedgers> open_in_folder(const RaidSettings& settings, const Content& loaded) {
  OpenLedgers opened{TRY(persistence::FolderLock::take(settings.data)), in_quotes(settings.data.string())};
  TRY(check_ledger_is_not_lost(settings.data));
  auto store = TRY(
      persistence::open_sqlite_store(settings.data / persistence::ledger_file_name, format_1_conversion()));
  opened.writer = TRY(Ledger::open(std::move(store), loaded.game, ledger_settings(settings)));
  return opened;
}

Result<OpenLedgers> open_in_postgres(const persistence::postgres::Address& address,
                                     const RaidSettings& settings, const Content& loaded) {
  LedgerSettings shared = ledger_settings(settings);
  shared.forget_interval = replica_forget_interval;
  shared.may_change_scale = false;  // Until the others have had time to show that they run.
  const auto open_one = [&]() -> Result<std::unique_ptr<Ledger>> {
    return Ledger::open(TRY(persistence::open_postgres_store(address)), loaded.game, shared);
  };
  Result<std::unique_ptr<Ledger>> writer = open_one();
  // The clock of a replica that has just stopped runs on for a moment, and one that is paused keeps the lock.
  if (!writer &&
      (has_reason(writer.error(), "BAD_TIME_SCALE") || has_reason(writer.error(), "LEDGER_LOCKED"))) {
    std::this_thread::sleep_for(max_clock_lead + Millis(100));
    shared.may_change_scale = true;
    writer = open_one();
  }
  OpenLedgers opened{.place = TRY(describe(address)), .writer = TRY(std::move(writer))};
  shared.only_reads = true;
  while (opened.readers.size() < replica_readers) opened.readers.push_back(TRY(open_one()));
  return opened;
}

void set_file_gauges(const std::filesystem::path& data) {
  const std::string file = data / persistence::ledger_file_name;
  std::error_code missing;
  const auto size_of = [&](const std::string& path) {
    const std::uintmax_t size = std::filesystem::file_size(path, missing);
    return missing ? 0 : size;
  };
  set_gauge("packraid_ledger_bytes", "The size of the ledger's file", size_of(file));
  set_gauge("packraid_wal_bytes", "The size of its write-ahead log", size_of(file + "-wal"));
  const std::uintmax_t free = std::filesystem::space(data, missing).available;
  set_gauge("packraid_disk_free_bytes", "Room left on the ledger's disk", missing ? 0 : free);
}

class RunningService final : public RaidService {
 public:
  RunningService(RaidSettings settings, OpenLedgers opened, std::uint32_t content_checksum)
      : settings_(std::move(settings)),
        content_checksum_(content_checksum),
        lock_(std::move(opened.lock)),
        threads_(std::move(opened.writer), std::move(opened.readers)) {}

  void add_routes(Router& router) override { add_ledger_routes(router, threads_); }

  Result<CheckedContent> read_content() override {
    const Content loaded = TRY(load_content(settings_.content));
    return CheckedContent{.target_count = static_cast<int>(loaded.game->targets.size()),
                          .warnings = loaded.warnings,
                          .put_in_force = [this, loaded] {
                            threads_.set_game(loaded.game);
                            content_checksum_ = loaded.checksum;
                          }};
  }

  bool healthy() const override {
    // A replica gives way sooner, since there are others to take its calls.
    const Millis allowed = settings_.postgres ? settings_.stuck_after / 2 : settings_.stuck_after;
    return Clock::now() - threads_.writer().last_commit() < allowed;
  }
  bool alive() const override { return Clock::now() - threads_.writer().last_round() < max_round; }
  int open_watchers() const override { return threads_.follower().watcher_count(); }

  void set_gauges() const override {
    set_gauge("packraid_watchers", "Open event streams", open_watchers());
    const persistence::SetAsideCounts set_aside = threads_.writer().set_aside();
    set_gauge("packraid_raids_set_aside", "Damaged raids that wait for `packraid ledger repair`",
              set_aside.raids);
    set_gauge("packraid_records_set_aside", "Other damaged records that wait for it",
              set_aside.other_records);
    set_gauge("packraid_raid_content_checksum", "Of the files of raid rules that are in force",
              content_checksum_);
    if (!settings_.postgres) return set_file_gauges(settings_.data);
    set_gauge("packraid_database_reachable", "0 if this replica has not committed to PostgreSQL for 5 s",
              healthy());
  }

 private:
  RaidSettings settings_;
  std::atomic<std::uint32_t> content_checksum_;
  std::optional<persistence::FolderLock> lock_;
  LedgerThreads threads_;
};

}  // namespace

Result<std::unique_ptr<RaidService>> RaidService::open(const RaidSettings& settings) {
  if (!(settings.time_scale >= min_time_scale && settings.time_scale <= max_time_scale)) {
    return fail("BAD_TIME_SCALE", "the time scale is {}; it must be from {} to {}", settings.time_scale,
                min_time_scale, max_time_scale);
  }
  const Content loaded = TRY(load_content(settings.content));
  for (const std::string& warning : loaded.warnings) spdlog::warn("{}", warning);
  OpenLedgers opened = TRY(settings.postgres ? open_in_postgres(*settings.postgres, settings, loaded)
                                             : open_in_folder(settings, loaded));
  spdlog::info("the ledger in {} has logged {} events", opened.place, opened.writer->end_of_log().number);
  if (const auto [raids, others] = opened.writer->set_aside(); raids + others > 0)
    spdlog::error("{} raids and {} other records are set aside; `packraid ledger verify` names them", raids,
                  others);
  return std::unique_ptr<RaidService>(
      std::make_unique<RunningService>(settings, std::move(opened), loaded.checksum));
}

}  // namespace packraid::services
