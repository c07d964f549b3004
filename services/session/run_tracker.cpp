#include "services/session/run_tracker.hpp"

#include <algorithm>

namespace packraid::services {
namespace {

/// Or a player could fill the ledger by starting or resetting runs as fast as it may.
constexpr Ticks min_recorded_play = std::chrono::seconds(5);
constexpr Ticks between_score_updates = std::chrono::seconds(2);

bool is_decided(session::Phase phase) {
  return phase == session::Phase::victory || phase == session::Phase::defeat;
}

v1::RunOutcome run_outcome_of(session::Phase phase) {
  if (!is_decided(phase)) return v1::RUN_OUTCOME_ABANDONED;
  return phase == session::Phase::victory ? v1::RUN_OUTCOME_VICTORY : v1::RUN_OUTCOME_DEFEAT;
}

void write_run_player(const session::PlayerResult& result, const Participant& who, v1::RunPlayer& player) {
  player.set_player_id(who.player_id);
  player.set_name(who.name);
  player.set_items(result.score.items);
  player.set_kills(result.score.kills);
  player.set_damage_dealt(result.score.damage_dealt);
  player.set_damage_taken(result.score.damage_taken);
  player.set_downs(result.score.downs);
  player.set_revives(result.score.revives);
  player.set_left(result.left);
  player.set_kicked(who.kicked);
}

void add_absent_guests(const Roster& roster, v1::RunResult& run) {
  for (const v1::Guest& guest : roster.settings().guests) {
    if (std::ranges::count(run.players(), guest.player_id(), &v1::RunPlayer::player_id) > 0) continue;
    v1::RunPlayer& player = *run.add_players();
    player.set_player_id(guest.player_id());
    player.set_name(guest.name());
    player.set_absent(true);
    player.set_kicked(!roster.is_guest(guest.player_id()));
  }
}

}  // namespace

void RunTracker::note_run() {
  if (!settings_.open_report) return;
  if (std::exchange(epoch_, session_.epoch()) != session_.epoch()) {
    stages_.clear();
    report_.reset();
    over_ = false;
  }
  if (!over_ && !report_ && is_worth_recording()) open_report();
}

bool RunTracker::follow_tick() {
  note_run();
  if (!settings_.open_report || over_) return false;

  const std::optional<session::Results>& results = session_.results();
  const bool cleared = stages_.size() < (results ? results->stages_cleared : session_.stage());
  if (cleared) note_cleared_stage();
  if (results) finish_run(run_outcome_of(results->outcome));
  if (!report_) return false;

  if (!over_ && session_.now() % between_score_updates == Ticks::zero()) update_report();
  // How a live encounter ended is held back by its own report.
  const bool pays = cleared && stages_.back().player_ids_size() > 0;
  return pays || (is_decided(session_.phase()) && settings_.names.raid_id().empty());
}

void RunTracker::note_cleared_stage() {
  const int reward = session_.plan().stages[stages_.size()].reward;
  v1::ReportRunRequest::Stage& stage = stages_.emplace_back();
  const auto write_reward = [this](int amount, v1::LootStack& stack) {
    stack.set_item(settings_.reward_item);
    stack.set_amount(amount);
  };
  if (reward > 0) write_reward(reward, *stage.add_reward());
  for (const SeatedPlayer& player : seating_.players()) {
    const std::string& id = player.identity.player_id;
    const int paid = paid_in_last_tick(player.seat);
    if (id.empty() || paid == 0) continue;
    stage.add_player_ids(id);
    if (paid <= reward) continue;
    v1::ReportRunRequest::Bonus& bonus = *stage.add_bonuses();
    bonus.set_player_id(id);
    write_reward(paid - reward, *bonus.add_reward());
  }
  if (!report_) return;
  update_report();  // First: the loop may send the report at any moment, and it must name whoever is paid.
  report_->add_stage(stage);
}

int RunTracker::paid_in_last_tick(Seat seat) const {
  for (const session::Cue& cue : session_.cues()) {
    if (cue.kind == session::CueKind::reward && cue.target == entity_of(seat)) return cue.amount;
  }
  return 0;
}

/// A backend gets a result for each session that it gives a guest list, even if nobody comes.
bool RunTracker::is_worth_recording() const {
  const bool is_backends_run = epoch_ == 1 && roster_.settings().creator.empty();
  if (is_backends_run && !roster_.settings().guests.empty()) return true;
  const auto has_id = [](const SeatedPlayer& player) { return !player.identity.player_id.empty(); };
  if (session_.phase() == session::Phase::waiting || std::ranges::none_of(seating_.players(), has_id))
    return false;
  if (is_decided(session_.phase()) || session_.stage() > 0) return true;
  return session_.standings().duration >= (is_backends_run ? Ticks(1) : min_recorded_play);
}

void RunTracker::open_report() {
  v1::RunResult run = settings_.names;
  run.set_epoch(epoch_);
  run.set_stage_count(static_cast<int>(session_.plan().stages.size()));
  run.MergeFrom(standings_so_far());
  report_ = settings_.open_report(std::move(run));
  for (const v1::ReportRunRequest::Stage& stage : stages_) report_->add_stage(stage);
}

void RunTracker::update_report() { report_->set_standings(standings_so_far()); }

v1::RunResult RunTracker::standings_so_far() const {
  const session::Results standings = session_.standings();
  v1::RunResult run;
  run.set_duration_ms(std::chrono::round<Millis>(standings.duration).count());
  for (const session::PlayerResult& result : standings.players)
    write_run_player(result, *roster_.find(result.participant), *run.add_players());
  add_absent_guests(roster_, run);
  return run;
}

void RunTracker::finish_run(v1::RunOutcome outcome) {
  over_ = true;
  if (!report_) return;
  update_report();
  report_->finish(outcome);
}

void RunTracker::abandon_run() {
  if (!over_) finish_run(v1::RUN_OUTCOME_ABANDONED);
}

void RunTracker::lose_run() {
  if (!std::exchange(over_, true) && report_) report_->finish(v1::RUN_OUTCOME_LOST);
}

}  // namespace packraid::services
