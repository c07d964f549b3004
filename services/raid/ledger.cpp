#include "services/raid/ledger.hpp"

#include <spdlog/spdlog.h>

#include <limits>

#include "services/raid/rewards.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

// These keep each transaction short, so that a backlog of one kind of work does not hold up the others.
constexpr int max_steps_in_commit = 256;
constexpr int max_lost_runs_in_commit = 64;
constexpr int max_forgotten_in_commit = 2048;
constexpr int max_checked_in_commit = 128;
constexpr int max_events_in_page = 64;
constexpr std::size_t max_argument_bytes = std::size_t{32} * 1024;

Status check_form(const Change& change) {
  if (change.request_id) TRY(check_id("request_id", *change.request_id));
  TRY(check_id("hideout_id", change.hideout_id));
  if (change.arguments.size() <= max_argument_bytes) return {};
  return fail("REQUEST_TOO_LARGE", "the request has about {} bytes; the limit is {}", change.arguments.size(),
              max_argument_bytes);
}

/// A bug that a change runs into sets aside the raid that it names.
Result<Receipt> apply_in_turn(Transaction& transaction, const Change& change) {
  transaction.catch_up(change.hideout_id, std::numeric_limits<int>::max());
  Result<Receipt> outcome = catching_bugs([&] { return change.apply(transaction); });
  // The change may have created the hideout, or taken it back within its limits of loot.
  if (outcome) deliver_held_rewards(transaction, change.hideout_id);
  if (outcome || outcome.error().code != Code::internal) return outcome;

  const std::optional<raid::RaidId> id = raid::parse_raid_id(change.raid_id);
  const std::optional<persistence::RaidRow> row = id ? transaction.tables().raid(id->value) : std::nullopt;
  if (row && row->hideout == change.hideout_id)
    return transaction.note_damage(key_of(*row), outcome.error().message);
  spdlog::error("a change to hideout {} was refused: {}", in_quotes(change.hideout_id),
                outcome.error().message);
  return outcome;
}

Result<std::string> reply_from(const Transaction& transaction, const Change& change,
                               Result<Receipt> outcome) {
  if (!outcome) return outcome.error();
  if (const std::optional<RaidMoment>& then = outcome->unchanged; then && !outcome->raid) {
    const raid::Hideout hideout = TRY(transaction.hideout(change.hideout_id));
    raid::Raid raid = TRY(transaction.raid(change.hideout_id, hideout, to_string(then->raid)));
    outcome->raid = raid::as_it_was(std::move(raid), then->phase, then->at);
  }
  return change.serialized_reply(*outcome);
}

/// Cursors are not stored, since a restore changes them.
Result<std::string> serialized_event(const persistence::EventRow& row, const persistence::EventFilter& filter,
                                     const std::string& cursor) {
  v1::RaidEvent message = to_message(TRY(event_from_row(row)));
  message.set_hideout_id(row.hideout.empty() ? filter.hideout : row.hideout);
  message.set_cursor(cursor);
  return message.SerializeAsString();
}

}  // namespace

Ledger::Ledger(std::unique_ptr<persistence::Store> store, std::shared_ptr<const raid::GameRules> game,
               LedgerSettings settings, const persistence::Head& head)
    : store_(std::move(store)),
      game_(std::move(game)),
      settings_(std::move(settings)),
      clock_(head.clock, settings_.time_scale, settings_.real_time()),
      quota_(settings_.retention.max_hideout_bytes_a_day),
      head_(head) {}

Result<std::unique_ptr<Ledger>> Ledger::open(std::unique_ptr<persistence::Store> store,
                                             std::shared_ptr<const raid::GameRules> game,
                                             LedgerSettings settings) {
  persistence::Head head;
  TRY(store->read([&](persistence::Tables& tables) { head = tables.head(); }));
  std::unique_ptr<Ledger> ledger(new Ledger(std::move(store), std::move(game), std::move(settings), head));
  // A killed server may have left a commit that is written but not synced. This one syncs it before it is
  // shown.
  TRY(ledger->commit({}));
  return ledger;
}

Ledger::~Ledger() {
  const Status stored = store_->write([&](persistence::Tables& tables) {
    persistence::Head head = tables.head();
    head.clock = now();
    tables.put_head(head);
  });
  if (!stored)
    spdlog::warn("the raid clock will skip a moment at the next start: {}", stored.error().message);
}

Result<std::string> Ledger::apply_once(Transaction& transaction, const Change& change) const {
  if (!change.names_hideout) return reply_from(transaction, change, change.apply(transaction));
  TRY(check_form(change));
  if (!change.request_id) return reply_from(transaction, change, apply_in_turn(transaction, change));
  // No id holds a line end.
  const std::string id = (change.id_scope.empty() ? "" : change.id_scope + '\n') + *change.request_id;
  std::string digest = digest_of(change.arguments);
  if (std::optional<StoredRequest> first = TRY(transaction.request(id))) {
    if (first->digest == digest) return reply_from(transaction, change, std::move(first->outcome));
    return fail("REQUEST_ID_REUSED", "request_id {} was already used for a different request",
                in_quotes(*change.request_id));
  }
  if (change.limited_by_quota) TRY(quota_.check(change.hideout_id, settings_.real_time()));
  // A refusal is kept too, or a delayed copy of the request could succeed after its sender was told no.
  StoredRequest request{std::move(digest), apply_in_turn(transaction, change)};
  transaction.save(change.hideout_id, id, request);
  return reply_from(transaction, change, std::move(request.outcome));
}

Result<Commit> Ledger::commit(std::span<const Change> changes) {
  Commit done;
  persistence::Head head;
  std::optional<Millis> next_deadline;
  std::optional<persistence::SetAsideCounts> set_aside = set_aside_;
  persistence::Damage newly_set_aside;
  std::map<std::string, std::int64_t> bytes_added;
  TRY(store_->write([&](persistence::Tables& tables) {
    Transaction transaction(tables, *game_, now(), clock_.scale(), settings_.seeds);
    if (transaction.head().epoch == 0)
      transaction.head().epoch = 1 + static_cast<std::int64_t>(settings_.seeds() >> 16U);
    for (const auto& [key, what] : found_by_reads_) transaction.note_damage(key, what);
    for (const Change& change : changes) {
      transaction.set_aside_damage();
      done.outcomes.push_back(catching_bugs([&] { return apply_once(transaction, change); }));
    }
    check_some_raids(transaction);
    transaction.set_aside_damage();
    transaction.catch_up({}, max_steps_in_commit);
    record_lost_runs(transaction, max_lost_runs_in_commit);
    forget_old(transaction);

    transaction.head().clock = clock_.limit_after(transaction.now());
    tables.put_head(head = transaction.head());
    next_deadline = tables.earliest_deadline();
    done.changed = transaction.changed();
    done.deadlines = transaction.deadlines_met();
    done.runs_recorded = transaction.runs_recorded();
    bytes_added = transaction.bytes_added();
    newly_set_aside = transaction.newly_set_aside();
    if (!set_aside || !newly_set_aside.empty()) set_aside = tables.count_set_aside();
  }));
  found_by_reads_.clear();
  set_aside_ = set_aside;
  for (const auto& [key, what] : newly_set_aside) spdlog::error("{} is set aside: {}", name_of(key), what);
  head_ = head;
  next_deadline_ = next_deadline;
  committed_at_ = settings_.real_time();
  clock_.limit_stored(head.clock, committed_at_);
  for (const auto& [hideout, bytes] : bytes_added) quota_.use(hideout, bytes, committed_at_);
  return done;
}

/// So that damage is reported soon after a start, and not only at a raid's next step.
void Ledger::check_some_raids(Transaction& transaction) {
  if (!checked_through_) return;
  const auto [deadline, id] = *std::exchange(checked_through_, std::nullopt);
  const std::vector<persistence::RaidRow> rows =
      transaction.tables().raids_by_deadline(deadline, id, max_checked_in_commit);
  for (const persistence::RaidRow& row : rows) {
    // Reading notes what is damaged.
    if (const Result<raid::Hideout> hideout = transaction.hideout(row.hideout))
      std::ignore = transaction.raid(row, *hideout);
  }
  if (std::ssize(rows) == max_checked_in_commit)
    checked_through_ = {*rows.back().next_deadline, rows.back().id};
}

void Ledger::forget_old(Transaction& transaction) const {
  const Retention& keep = settings_.retention;
  const auto ago = [&](Millis age) { return transaction.now() - transaction.on_the_clock(age); };
  transaction.tables().forget_requests(ago(keep.request_age), keep.max_requests, max_forgotten_in_commit);
  const std::int64_t last =
      transaction.tables().forget_events(ago(keep.event_age), keep.max_events, max_forgotten_in_commit);
  if (last > 0) transaction.head().forgotten_through = last;
}

Micros Ledger::until_due() const {
  const Micros real = settings_.real_time();
  const Micros until_clock_stored = std::max(Micros::zero(), committed_at_ + clock_.lead() / 2 - real);
  return next_deadline_ ? clock_.until(*next_deadline_, real, until_clock_stored) : until_clock_stored;
}

Status Ledger::read(const std::function<void(const Transaction&)>& work) {
  return store_->read([&](persistence::Tables& tables) {
    const Transaction transaction(tables, *game_, now(), clock_.scale(), settings_.seeds);
    work(transaction);
    found_by_reads_.insert(transaction.noted_damage().begin(), transaction.noted_damage().end());
  });
}

v1::GetClockReply Ledger::clock() const {
  const Millis time = now();
  v1::GetClockReply reply;
  reply.set_now_ms(time.count());
  reply.set_time_scale(clock_.scale());
  reply.set_minute_of_day(raid::minute_of_day(game_->calendar, time));
  reply.set_daytime(raid::is_daytime(game_->calendar, time));
  return reply;
}

Result<persistence::EventPage> Ledger::events(const persistence::EventFilter& filter, std::int64_t after) {
  if (after < head_.forgotten_through) {
    return fail("CURSOR_TOO_OLD",
                "events after cursor {} are no longer kept; read the state again, and watch from its cursor",
                to_string(Cursor{head_.epoch, after}));
  }
  persistence::EventPage page;
  TRY(store_->read(
      [&](persistence::Tables& tables) { page = tables.events(filter, after, max_events_in_page); }));
  for (auto row = page.events.begin(); row != page.events.end(); ++row) {
    const std::string cursor = to_string(Cursor{head_.epoch, row->number});
    Result<std::string> shown = catching_bugs([&] { return serialized_event(*row, filter, cursor); });
    if (shown) {
      row->record = *std::move(shown);
      continue;
    }
    if (is_damaged(shown)) found_by_reads_.emplace(key_of(*row), shown.error().message);
    if (row == page.events.begin()) {
      return fail("EVENT_LOST",
                  "the event at cursor {} cannot be read; read the state again, and watch from its cursor",
                  cursor);
    }
    page.searched_through = row->number - 1;
    page.reached_end = false;
    page.events.erase(row, page.events.end());
    break;
  }
  return page;
}

}  // namespace packraid::services
