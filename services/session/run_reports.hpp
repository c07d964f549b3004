#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "client/core/raid_client.hpp"
#include "client/core/retry.hpp"
#include "services/session/raid_connection.hpp"

namespace packraid::services {

/// What the ledger has made of a run's cleared stages and outcome so far.
enum class RunVerdict : std::uint8_t {
  recorded,  ///< It has them all.
  pending,
  lost,     ///< The run's lease ran out, so the ledger takes no more of it.
  unknown,  ///< It has refused the report, or has not answered for as long as players are kept waiting.
};

/// Keeps the ledger told of one run. Each report holds the whole run, so whichever arrives last loses nothing
/// and pays nothing twice. Nothing blocks. Its room may use it from any thread, since only `RunReports`
/// touches the channel.
class RunReport {
 public:
  explicit RunReport(v1::RunResult run);

  /// The duration and the players of `standings` go with the next report.
  void set_standings(v1::RunResult standings);
  // Each of these is reported at once.
  void add_stage(v1::ReportRunRequest::Stage stage);
  void finish(v1::RunOutcome outcome);

  RunVerdict verdict() const;

 private:
  friend class RunReports;

  // With the mutex held.
  v1::RunResult& run() { return *request_.mutable_run(); }
  bool finished() const { return request_.run().outcome() != v1::RUN_OUTCOME_UNSPECIFIED; }
  void take_news(Micros now);
  bool is_due(Micros now) const { return !final_verdict_ && !call_ && now >= send_at_; }
  void send(const std::shared_ptr<client::Channel>& ledger);
  void poll(Micros now);
  void take_reply(const v1::ReportRunReply& reply);
  void take_error(const Error& error, Micros now);
  void give_up(std::string_view why);
  bool is_awaited() const { return !finished() || (!final_verdict_ && unconfirmed_since_ && !overdue_); }
  bool owes_rewards() const { return stages_paid_ < request_.stages_size(); }

  mutable std::mutex mutex_;
  v1::ReportRunRequest request_;
  std::optional<client::Pending<v1::ReportRunReply>> call_;
  Micros sent_at_{};
  Micros send_at_{};
  client::Backoff backoff_;
  bool retrying_ = false;
  bool has_news_ = false;                    ///< A stage or the outcome, since the last tick.
  std::optional<Micros> unconfirmed_since_;  ///< Of such news.
  bool overdue_ = false;                     ///< Players have waited for it as long as they will.
  int stages_paid_ = 0;
  std::optional<RunVerdict> final_verdict_;
};

using OpenRunReport = std::function<std::shared_ptr<RunReport>(v1::RunResult)>;

/// The runs that a host is reporting. One outlives its session until the ledger has its outcome. For the
/// session loop alone.
class RunReports {
 public:
  explicit RunReports(RaidConnection& raids) : raids_(raids) {}

  /// For any thread. Empty on a server that knows no raid service.
  OpenRunReport opener();
  void tick();
  bool idle() const;

 private:
  std::shared_ptr<RunReport> open(v1::RunResult run);
  void take_opened();
  void make_room();

  RaidConnection& raids_;
  std::vector<std::shared_ptr<RunReport>> reports_;  ///< Oldest first.
  mutable std::mutex opened_mutex_;
  std::vector<std::shared_ptr<RunReport>> opened_;  ///< Since the last tick.
};

}  // namespace packraid::services
