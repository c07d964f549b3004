#include "services/raid/run_changes.hpp"

#include <limits>

#include "services/raid/reported_run.hpp"
#include "services/raid/rewards.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

/// So that each player's events stay in order of time, and a raid's loot that came first is stored first.
void catch_up_players(Transaction& transaction, const RunState& run) {
  for (const RunPlayer& player : run.players) {
    if (!player.id.empty()) transaction.catch_up(player.id, std::numeric_limits<int>::max());
  }
}

void pay_stage(Transaction& transaction, RunState& run, int number, const ClearedStage& stage) {
  for (const auto& [id, loot] : stage) {
    if (loot.empty()) continue;
    pay_reward(transaction, id, {run.id, number}, loot);
    add_all(run.find(id)->paid, loot);
  }
}

void record_as_lost(Transaction& transaction, RunState& run) {
  catch_up_players(transaction, run);
  run.outcome = RunOutcome::lost;
  transaction.save(run);
}

Receipt receipt_for(const Transaction& transaction, const RunState& run) {
  return {.cursor = transaction.end_of_log(), .stages_paid = run.stages_cleared, .run_outcome = run.outcome};
}

}  // namespace

Result<Receipt> apply_change(Transaction& transaction, const v1::ReportRunRequest& request) {
  ReportedRun report = TRY(read_report(request));
  RunState known;
  if (const auto row = transaction.tables().run(report.run.id.session_id, report.run.id.epoch)) {
    known = TRY(transaction.run(*row));
    if (!known.is_over() && known.lease_ends_at <= transaction.now()) record_as_lost(transaction, known);
    if (known.is_over()) return receipt_for(transaction, known);
  }
  const int first_unpaid = known.stages_cleared;
  RunState run = TRY(updated_run(std::move(known), std::move(report.run)));
  run.lease_ends_at = transaction.now() + transaction.on_the_clock(run_lease);

  // Nothing from here on can refuse, so the rewards and the count of stages paid are stored together.
  if (run.is_over() || first_unpaid < run.stages_cleared) catch_up_players(transaction, run);
  for (int stage = first_unpaid; stage < run.stages_cleared; ++stage)
    pay_stage(transaction, run, stage, report.stages[stage]);
  transaction.save(run);
  return receipt_for(transaction, run);
}

std::vector<RecordKey> records_read_by(const v1::ReportRunRequest& request) {
  if (!read_report(request)) return {};
  std::vector<RecordKey> keys{key_of(RunId{request.run().session_id(), request.run().epoch()})};
  if (request.stages().empty()) return keys;
  for (const std::string& id : request.stages().rbegin()->player_ids()) keys.push_back(hideout_key(id));
  return keys;
}

void record_lost_runs(Transaction& transaction, int max_runs) {
  for (int recorded = 0; recorded < max_runs; ++recorded) {
    const std::optional<persistence::RunRow> row = transaction.tables().first_due_run(transaction.now());
    if (!row) return;
    const Status ended = catching_bugs([&]() -> Status {
      RunState run = TRY(transaction.run(*row));
      record_as_lost(transaction, run);
      return {};
    });
    if (ended) continue;
    transaction.note_damage(key_of(*row), ended.error().message);
    transaction.set_aside_damage();
  }
}

}  // namespace packraid::services
