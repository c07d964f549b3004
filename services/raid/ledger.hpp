#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "services/raid/changes.hpp"
#include "services/raid/cursor.hpp"
#include "services/raid/queries.hpp"
#include "services/raid/raid_clock.hpp"
#include "services/raid/retention.hpp"
#include "services/raid/storage_quota.hpp"

namespace packraid::services {

struct LedgerSettings {
  double time_scale = 1;
  Retention retention;
  std::function<Micros()> real_time;  ///< Steady, from any start.
  Transaction::Seeds seeds;
};

/// What one commit did.
struct Commit {
  std::vector<Result<std::string>> outcomes;  ///< One for each change, in order.
  ChangedHideouts changed;
  std::vector<Millis> deadlines;  ///< Of the steps that came due.
  std::vector<RunOutcome> runs_recorded;
};

/// The raid game on a store. All its state is in the store; it has no thread, and its time and luck are
/// passed in, so the server and the simulator run the same code. Use it from one thread at a time.
class Ledger {
 public:
  static Result<std::unique_ptr<Ledger>> open(std::unique_ptr<persistence::Store> store,
                                              std::shared_ptr<const raid::GameRules> game,
                                              LedgerSettings settings);
  /// Stores the clock's exact reading, so that a clean restart skips no time.
  ~Ledger();

  /// In one transaction: the changes, then a share of the steps and leases that are due, then the forgetting
  /// of old rows. It sets aside each record that has been found damaged since the last. If it fails, the
  /// changes are to be retried.
  Result<Commit> commit(std::span<const Change> changes);
  /// The real time until a commit is needed even with no changes.
  Micros until_due() const;

  template <class Request>
  auto ask(const Request& request) {
    std::optional<decltype(answer(std::declval<Transaction&>(), request))> reply;
    const Status status = read([&](const Transaction& transaction) {
      reply = catching_bugs([&] { return answer(transaction, request); });
    });
    if (!status) reply = status.error();
    return *std::move(reply);
  }
  v1::GetClockReply clock() const;
  /// How long ago, in real seconds, the raid clock read `time`.
  double seconds_since(Millis time) const { return to_seconds(now() - time) / clock_.scale(); }

  /// The next events after a number, each a serialized RaidEvent with its cursor. Fails with CURSOR_TOO_OLD,
  /// and with EVENT_LOST if the very next one cannot be read.
  Result<persistence::EventPage> events(const persistence::EventFilter& filter, std::int64_t after);
  Cursor end_of_log() const { return {head_.epoch, head_.last_event}; }

  persistence::SetAsideCounts set_aside() const { return set_aside_.value_or(persistence::SetAsideCounts()); }

  void set_game(std::shared_ptr<const raid::GameRules> game) { game_ = std::move(game); }

 private:
  Ledger(std::unique_ptr<persistence::Store> store, std::shared_ptr<const raid::GameRules> game,
         LedgerSettings settings, const persistence::Head& head);

  Millis now() const { return clock_.read(settings_.real_time()); }
  Status read(const std::function<void(const Transaction&)>& work);
  Result<std::string> apply_once(Transaction& transaction, const Change& change) const;
  void check_some_raids(Transaction& transaction);
  void forget_old(Transaction& transaction) const;

  std::unique_ptr<persistence::Store> store_;
  std::shared_ptr<const raid::GameRules> game_;
  LedgerSettings settings_;
  RaidClock clock_;
  StorageQuota quota_;
  persistence::Damage found_by_reads_;  ///< Until a commit has set it aside.
  /// After a start, the raids under way are checked in order of deadline. This is the last so far.
  std::optional<std::pair<Millis, std::int64_t>> checked_through_{{Millis::min(), 0}};
  // As of the last commit.
  persistence::Head head_;
  Micros committed_at_{};
  std::optional<persistence::SetAsideCounts> set_aside_;
  std::optional<Millis> next_deadline_;
};

}  // namespace packraid::services
