#include "services/raid/transaction.hpp"

#include "services/common/id_limit.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/raid/invariants.hpp"

namespace packraid::services {
namespace {

/// A row's numbers, and its share of its page and of the indexes.
constexpr std::size_t row_overhead_bytes = 64;

using persistence::bit_of_kind;

}  // namespace

void put_completed_run(persistence::Tables& tables, const RunState& run, std::int64_t event) {
  const persistence::RunRow row{run.id.session_id, run.id.epoch, std::nullopt, event,
                                to_record(key_of(run.id), run)};
  tables.put_run(row);
  for (const RunPlayer& player : run.players) {
    if (!player.id.empty()) tables.add_run_player(player.id, row);
  }
}

template <class Value>
Result<Value> Transaction::noting_damage(const RecordKey& key, Result<Value> read) const {
  if (is_damaged(read)) return note_damage(key, read.error().message);
  return read;
}

Result<raid::Hideout> Transaction::hideout(const std::string& id) const {
  TRY(check_id("hideout_id", id));
  const std::optional<std::string> record = tables_.hideout(id);
  if (!record) return fail("HIDEOUT_NOT_FOUND", "there is no hideout {}", in_quotes(id));
  const RecordKey key = hideout_key(id);
  return noting_damage(key, hideout_from_record(key, *record));
}

Result<raid::Raid> Transaction::raid(const persistence::RaidRow& row, const raid::Hideout& hideout) const {
  const RecordKey key = key_of(row);
  raid::Raid raid = TRY(noting_damage(key, raid_from_record(key, row.record)));
  if (const Status sound = check_raid_row(row, raid, hideout); !sound)
    return note_damage(key, sound.error().message);
  return raid;
}

Result<raid::Raid> Transaction::raid(const std::string& hideout_id, const raid::Hideout& hideout,
                                     std::string_view raid_id) const {
  const std::optional<raid::RaidId> id = raid::parse_raid_id(raid_id);
  const std::optional<persistence::RaidRow> row = id ? tables_.raid(id->value) : std::nullopt;
  if (row && row->hideout == hideout_id) return raid(*row, hideout);
  return fail("RAID_NOT_FOUND", "hideout {} has no raid {}", in_quotes(hideout_id), in_quotes(raid_id));
}

Result<raid::Raccoon> Transaction::departed(const std::string& hideout_id,
                                            const persistence::DepartedRow& row) const {
  const RecordKey key = key_of(hideout_id, row);
  return noting_damage(key, raccoon_from_record(key, row.record));
}

Result<raid::RaccoonId> Transaction::raccoon(const std::string& hideout_id, raid::Hideout& hideout,
                                             std::string_view id) const {
  if (const std::optional<raid::RaccoonId> parsed = raid::parse_raccoon_id(id)) {
    if (hideout.find(*parsed)) return *parsed;
    const std::vector<persistence::DepartedRow> rows = tables_.departed(hideout_id, parsed->value, 1);
    if (!rows.empty() && rows.front().raccoon == parsed->value) {
      const raid::Raccoon gone = TRY(departed(hideout_id, rows.front()));
      return fail("RACCOON_NOT_IDLE", "{} is {}", describe(gone), name_of(gone.standing));
    }
  }
  return fail("RACCOON_NOT_FOUND", "hideout {} has no raccoon {}", in_quotes(hideout_id), in_quotes(id));
}

Result<std::optional<StoredRequest>> Transaction::request(const std::string& scoped_id) const {
  const RecordKey key = request_key(scoped_id);
  const std::optional<std::string> record = tables_.record(key);
  if (!record) return std::optional<StoredRequest>();
  return std::optional(TRY(noting_damage(key, request_from_record(key, *record))));
}

Result<RunState> Transaction::run(const persistence::RunRow& row) const {
  return noting_damage(key_of(row), run_from_row(row));
}

Result<raid::Loot> Transaction::held_reward(const persistence::KeyedRecord& row) const {
  return noting_damage(row.key, held_reward_from_record(row.key, row.record));
}

Status Transaction::save(const std::string& hideout_id, raid::Hideout& hideout, const LoggedEvent& event) {
  TRY(raid::check_invariants(hideout));
  if (event.raid) TRY(raid::check_invariants(*event.raid, hideout));

  // Every record is made before the first is written.
  std::vector<persistence::DepartedRow> gone;
  for (const raid::Raccoon& raccoon : hideout.remove_departed()) {
    persistence::DepartedRow& row = gone.emplace_back(persistence::DepartedRow{raccoon.id.value});
    row.record = to_record(key_of(hideout_id, row), raccoon);
  }
  const std::string hideout_record = to_record(hideout_key(hideout_id), hideout);
  const persistence::EventRow logged = next_event_row(hideout_id, event);
  std::optional<persistence::RaidRow> raid_row;
  if (event.raid) raid_row = row_of(hideout_id, *event.raid);

  for (const persistence::DepartedRow& row : gone) tables_.add_departed(hideout_id, row);
  tables_.put_hideout(hideout_id, hideout_record);
  log(logged);
  if (!raid_row) return {};
  if (event.kind == EventKind::raid_completed) {
    raid_row->completed_event = logged.number;
    count_row(hideout_id, raid_row->record.size());
  }
  tables_.put_raid(*raid_row);
  return {};
}

Status Transaction::save_quietly(const std::string& hideout_id, const raid::Hideout& hideout,
                                 const raid::Raid& raid) {
  TRY(raid::check_invariants(raid, hideout));
  tables_.put_raid(row_of(hideout_id, raid));
  return {};
}

void Transaction::save(const std::string& hideout_id, const std::string& scoped_id,
                       const StoredRequest& request) {
  const std::string record = to_record(request_key(scoped_id), request);
  tables_.add_request(scoped_id, now_, record);
  count_row(hideout_id, record.size() + 2 * scoped_id.size());
}

void Transaction::save(RunState& run) {
  if (!run.is_over()) {
    return tables_.put_run(
        {run.id.session_id, run.id.epoch, run.lease_ends_at, 0, to_record(key_of(run.id), run)});
  }
  run.completed_at = now_;
  const persistence::EventRow logged =
      next_event_row({}, {.kind = EventKind::session_completed, .at = now_, .run = run});
  put_completed_run(tables_, run, logged.number);
  log(logged);
  for (const RunPlayer& player : run.players) changed_[player.id] |= bit_of_kind(logged.kind);
  runs_recorded_.push_back(run.outcome);
}

void Transaction::hold(const std::string& player_id, const LoggedEvent& reward) {
  const persistence::EventRow logged = next_event_row(player_id, reward);
  const RecordKey key{persistence::Table::held_rewards, player_id, logged.number};
  tables_.add_held_reward({key, to_record(key, reward.loot)});
  log(logged);
}

persistence::EventRow Transaction::next_event_row(const std::string& hideout_id,
                                                  const LoggedEvent& event) const {
  persistence::EventRow row{head_.last_event + 1, hideout_id, static_cast<int>(event.kind), now_};
  row.record = to_record(key_of(row), event);
  return row;
}

void Transaction::log(const persistence::EventRow& row) {
  tables_.add_event(row);
  head_.last_event = row.number;
  changed_[row.hideout] |= bit_of_kind(row.kind);
  count_row(row.hideout, row.record.size());
}

persistence::RaidRow Transaction::row_of(const std::string& hideout_id, const raid::Raid& raid) {
  persistence::RaidRow row{raid.id.value, hideout_id};
  row.record = to_record(key_of(row), raid);
  if (const std::optional<raid::Transition> next = raid::next_step(raid)) {
    row.next_deadline = next->at;
    if (next->at <= now_) any_due_ = true;
  }
  return row;
}

void Transaction::count_row(const std::string& hideout_id, std::size_t bytes) {
  // The hideout's id is in the row and in an index.
  bytes_added_[hideout_id] += static_cast<std::int64_t>(bytes + 2 * hideout_id.size() + row_overhead_bytes);
}

Status Transaction::take_step(const persistence::RaidRow& row) {
  raid::Hideout home = TRY(hideout(row.hideout));
  raid::Raid stepping = TRY(raid(row, home));
  const raid::Transition step = raid::advance(stepping, home, home.store_capacity(game_.hideout));
  TRY(save(row.hideout, home, event_of(std::move(stepping), step)));
  deadlines_met_.push_back(step.at);
  return {};
}

void Transaction::catch_up(const std::string& hideout_id, int max_steps) {
  if (!any_due_) any_due_ = tables_.earliest_deadline().value_or(Millis::max()) <= now_;
  if (!*any_due_) return;
  for (int taken = 0; taken < max_steps; ++taken) {
    const std::optional<persistence::RaidRow> row = tables_.first_due(hideout_id, now_);
    if (!row) return;
    if (const Status stepped = catching_bugs([&] { return take_step(*row); }); !stepped) {
      // Left due, it would come first for ever and hold up everyone else's raids.
      note_damage(key_of(*row), stepped.error().message);
      set_aside_damage();
    }
  }
}

Error Transaction::note_damage(const RecordKey& key, const std::string& what) const {
  noted_damage_.emplace(key, what);
  return fail("LEDGER_DAMAGED", "{}", what);
}

void Transaction::set_aside_damage() {
  for (const auto& [key, what] : std::exchange(noted_damage_, {})) {
    if (tables_.set_aside(key, what)) newly_set_aside_.emplace(key, what);
  }
}

}  // namespace packraid::services
