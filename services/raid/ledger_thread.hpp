#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "services/raid/watchers.hpp"

namespace packraid::services {

/// The one thread that uses the ledger. Each round it commits the changes that are waiting, together with
/// whatever has come due; only then does it answer them, do its other jobs and feed watchers. Thread-safe.
class LedgerThread {
 public:
  using Done = std::function<void(Result<std::string>)>;
  using Job = std::function<void(Ledger&, Watchers&)>;

  explicit LedgerThread(std::unique_ptr<Ledger> ledger);
  /// Drops what is still waiting.
  ~LedgerThread();

  /// Refuses with LEDGER_BUSY while too much is waiting. Ask before taking on a new call.
  Status has_room() const;
  void submit(Change change, Done done);
  /// Jobs run in the order given.
  void post(Job job);
  /// Whatever is submitted or posted after this sees the new game.
  void set_game(std::shared_ptr<const raid::GameRules> game);

  /// At or after every cursor that has been given out.
  Cursor end_of_log() const { return {epoch_, last_event_}; }
  std::chrono::steady_clock::time_point last_commit() const { return last_commit_; }
  persistence::SetAsideCounts set_aside() const;
  int watcher_count() const { return watchers_.count(); }

 private:
  struct Round {
    std::vector<Change> changes;
    std::vector<Done> done;
    std::vector<Job> jobs;
  };

  void run();
  std::optional<Round> next_round();
  Micros until_due() const;
  void commit(Round& round);

  // Used only by the thread.
  std::unique_ptr<Ledger> ledger_;
  Watchers watchers_;
  std::optional<std::chrono::steady_clock::time_point> failed_at_;
  std::chrono::steady_clock::duration commit_took_{};

  const std::int64_t epoch_;
  std::atomic<std::int64_t> last_event_;
  std::atomic<std::chrono::steady_clock::time_point> last_commit_;

  mutable std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::deque<std::pair<Change, Done>> changes_;
  std::vector<Job> jobs_;
  std::shared_ptr<const raid::GameRules> new_game_;
  persistence::SetAsideCounts set_aside_;
  bool stopping_ = false;

  std::thread thread_;
};

}  // namespace packraid::services
