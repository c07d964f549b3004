#include "services/raid/reported_run.hpp"

#include <algorithm>
#include <set>

#include "services/common/id_limit.hpp"
#include "services/raid/run_fields.hpp"
#include "services/raid/transaction.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/raid_messages.hpp"

namespace packraid::services {
namespace {

Status check_run_count(std::string_view what, std::size_t count, std::size_t max_count) {
  if (count <= max_count) return {};
  return fail("REQUEST_TOO_LARGE", "the run has {} {}; the limit is {}", count, what, max_count);
}

Status check_optional_id(std::string_view field, const std::string& id) {
  return id.empty() ? Status() : check_id(field, id);
}

Status check_reported_player(const v1::RunPlayer& player) {
  TRY(check_optional_id("player_id", player.player_id()));
  // As long as an id, which may stand in for a name.
  if (player.name().size() > max_id_bytes)
    return fail("BAD_NAME", "the name {} has over {} bytes", in_quotes(player.name()), max_id_bytes);
  if (std::min({player.items(), player.kills(), player.damage_dealt(), player.damage_taken(), player.downs(),
                player.revives()}) < 0)
    return fail("BAD_REQUEST", "player {} has a count that is negative", in_quotes(player.player_id()));
  return {};
}

Status check_reported_run(const v1::RunResult& run) {
  TRY(check_id("session_id", run.session_id()));
  TRY(check_optional_id("mission_id", run.mission_id()));
  TRY(check_optional_id("difficulty", run.difficulty()));
  TRY(check_optional_id("raid_id", run.raid_id()));
  if (run.epoch() == 0) return fail("BAD_REQUEST", "epoch is 0; a session's runs are numbered from 1");
  if (!v1::RunOutcome_IsValid(run.outcome()))
    return fail("BAD_OUTCOME", "{} is not an outcome of a run", static_cast<int>(run.outcome()));
  if (run.duration_ms() < 0 || run.stage_count() < 0)
    return fail("BAD_REQUEST", "duration_ms and stage_count must not be negative");
  TRY(check_run_count("stages", run.stage_count(), max_run_stages));
  TRY(check_run_count("players", run.players_size(), max_run_players));
  std::set<std::string_view> ids;
  for (const v1::RunPlayer& player : run.players()) {
    TRY(check_reported_player(player));
    if (!player.player_id().empty() && !ids.insert(player.player_id()).second)
      return fail("BAD_REQUEST", "the run lists player {} twice", in_quotes(player.player_id()));
  }
  return {};
}

Status add_bonuses(const v1::ReportRunRequest::Stage& message, ClearedStage& stage) {
  std::set<std::string_view> ids;
  for (const v1::ReportRunRequest::Bonus& bonus : message.bonuses()) {
    const std::string& id = bonus.player_id();
    const auto payment = std::ranges::find(stage, id, &StagePayment::player_id);
    if (payment == stage.end())
      return fail("BAD_REQUEST", "a stage has a bonus for {}, who is not among its players", in_quotes(id));
    if (!ids.insert(id).second) return fail("BAD_REQUEST", "a stage has two bonuses for {}", in_quotes(id));
    const raid::Loot loot = TRY(wire::read_loot(bonus.reward()));
    TRY(raid::LootStore().check_grant(loot));  // First, so that the sum cannot overflow.
    add_all(payment->loot, loot);
    TRY(raid::LootStore().check_grant(payment->loot));
  }
  return {};
}

Result<ClearedStage> read_cleared_stage(const v1::ReportRunRequest::Stage& message, RunState& run) {
  TRY(check_run_count("players in one stage", message.player_ids_size(), max_run_players));
  ClearedStage stage;
  raid::Loot reward;
  if (!message.reward().empty()) reward = TRY(wire::read_loot(message.reward()));
  TRY(raid::LootStore().check_grant(reward));
  TRY(check_run_count("kinds of reward", reward.size(), max_reward_kinds));
  for (const std::string& id : message.player_ids()) {
    if (id.empty()) continue;
    if (!run.find(id)) return fail("BAD_REQUEST", "a stage pays {}, who is not in the run", in_quotes(id));
    if (std::ranges::count(stage, id, &StagePayment::player_id) > 0)
      return fail("BAD_REQUEST", "a stage lists player {} twice", in_quotes(id));
    stage.push_back({id, reward});
  }
  TRY(add_bonuses(message, stage));
  return stage;
}

/// Before play begins, and while it is paused, only the list of players can tell two reports apart.
bool is_outdated(const RunState& reported, const RunState& known) {
  const auto progress = [](const RunState& run) {
    return std::tuple(run.stages_cleared, run.duration, run.is_over(), run.players.size());
  };
  return progress(reported) < progress(known);
}

}  // namespace

Result<ReportedRun> read_report(const v1::ReportRunRequest& request) {
  TRY(check_reported_run(request.run()));
  TRY(check_run_count("stages", request.stages_size(), max_run_stages));
  if (request.stages_size() > request.run().stage_count()) {
    return fail("BAD_REQUEST", "the report has {} stages cleared, and stage_count is {}",
                request.stages_size(), request.run().stage_count());
  }
  ReportedRun report{read_run(request.run())};
  report.run.stages_cleared = request.stages_size();
  report.run.completed_at = {};
  for (RunPlayer& player : report.run.players) player.paid.clear();

  std::set<std::string> kinds;
  for (const v1::ReportRunRequest::Stage& stage : request.stages()) {
    report.stages.push_back(TRY(read_cleared_stage(stage, report.run)));
    for (const v1::LootStack& stack : stage.reward()) kinds.insert(stack.item());
    for (const v1::ReportRunRequest::Bonus& bonus : stage.bonuses()) {
      for (const v1::LootStack& stack : bonus.reward()) kinds.insert(stack.item());
    }
  }
  TRY(check_run_count("kinds of reward", kinds.size(), max_reward_kinds));
  return report;
}

Result<RunState> updated_run(RunState known, RunState reported) {
  if (is_outdated(reported, known)) {
    known.outcome = reported.outcome;
    return known;
  }
  for (RunPlayer& player : known.players) {
    if (player.paid.empty()) continue;
    if (RunPlayer* same = reported.find(player.id)) {
      same->paid = std::move(player.paid);
    } else {
      reported.players.push_back(std::move(player));
    }
  }
  TRY(check_run_count("players", reported.players.size(), max_run_players));
  return reported;
}

}  // namespace packraid::services
