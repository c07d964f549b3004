#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/server/settings.hpp"
#include "persistence/ledger_files.hpp"
#include "persistence/sqlite_store.hpp"
#include "services/raid/backup.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::cli {
namespace {

struct LedgerOptions {
  std::string data = default_data_folder;
  std::string file;
  bool json = false;
};

Exit show_summary(const LedgerOptions& options, const std::string& outcome,
                  const services::LedgerSummary& ledger) {
  const nlohmann::ordered_json counts{{"hideouts", ledger.hideouts},
                                      {"active_raids", ledger.active_raids},
                                      {"completed_raids", ledger.completed_raids},
                                      {"last_event", ledger.last_event}};
  fmt::print(
      "{}\n",
      options.json
          ? counts.dump()
          : fmt::format("{}\nHideouts: {}. Raids under way: {}. Completed: {}. Last event: {}.", outcome,
                        ledger.hideouts, ledger.active_raids, ledger.completed_raids, ledger.last_event));
  return Exit::fine;
}

Result<Exit> run_backup(const LedgerOptions& options) {
  const services::LedgerSummary summary = TRY(services::back_up_ledger(options.data, options.file));
  return show_summary(options, fmt::format("Backed up to {}, and verified.", in_quotes(options.file)),
                      summary);
}

Result<Exit> run_restore(const LedgerOptions& options) {
  const services::Restored restored = TRY(services::restore_ledger(options.file, options.data));
  std::string outcome = fmt::format("Restored into {}. Clients will be told to read their state again.",
                                    in_quotes(options.data));
  if (!restored.replaced.empty())
    outcome += fmt::format(" The ledger that was there is now {}.", in_quotes(restored.replaced.string()));
  return show_summary(options, outcome, restored.summary);
}

Result<Exit> run_verify(const LedgerOptions& options) {
  const std::string file =
      options.file.empty() ? (std::filesystem::path(options.data) / persistence::ledger_file_name).string()
                           : options.file;
  const Result<services::LedgerSummary> summary = services::audit_ledger(file);
  if (summary) return show_summary(options, in_quotes(file) + " is sound.", *summary);
  if (summary.error().code != Code::data_loss) return summary.error();
  fmt::print(stderr, "packraid: {} ({})\n", summary.error().message, summary.error().reason);
  return Exit::check_failed;
}

}  // namespace

void add_ledger(const Command& program) {
  const Command ledger = program.subcommand("ledger", "Back up, restore and verify the ledger");
  const auto add = [&](const char* name, const char* about, const char* about_file,
                       Result<Exit> (*run)(const LedgerOptions&)) {
    const Command command = ledger.subcommand(name, about);
    const auto options = std::make_shared<LedgerOptions>();
    const auto settings = std::make_shared<Settings>(command);
    settings->path("data", options->data, "The ledger's folder");
    command.flag("--json", options->json, "Print what it holds as JSON");
    command.on_run([options, settings, run]() -> Result<Exit> {
      TRY(settings->read_file(OtherKeys::skipped));
      persistence::keep_new_files_private();
      return run(*options);
    });
    return command.option("file", options->file, about_file);
  };
  add("backup", "Copy the ledger, also while it is served", "A new file", run_backup).required();
  add("restore", "Replace a stopped server's ledger", "From `ledger backup`", run_restore).required();
  add("verify", "Check a ledger, also while it is served; exit 1 if it is damaged",
      "A backup to check instead", run_verify);
}

}  // namespace packraid::cli
