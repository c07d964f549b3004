#pragma once

#include <cstdint>
#include <functional>
#include <memory>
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
/// and pays nothing twice. Nothing blocks.
class RunReport {
 public:
  RunReport(std::shared_ptr<client::Channel> ledger, v1::RunResult run);

  /// What is changed here goes with the next report. It has no outcome until `finish`.
  v1::RunResult& run() { return *request_.mutable_run(); }
  // Each of these is reported at once.
  void add_stage(v1::ReportRunRequest::Stage stage);
  void finish(v1::RunOutcome outcome);

  RunVerdict verdict() const;
  bool finished() const { return request_.run().outcome() != v1::RUN_OUTCOME_UNSPECIFIED; }

 private:
  friend class RunReports;

  void note_news();
  bool is_due() const;
  void send();
  void poll();
  void take_reply(const v1::ReportRunReply& reply);
  void take_error(const Error& error);
  void give_up(std::string_view why);
  bool is_awaited() const { return !finished() || verdict() == RunVerdict::pending; }
  bool owes_rewards() const { return stages_paid_ < request_.stages_size(); }

  client::RaidClient ledger_;
  v1::ReportRunRequest request_;
  std::optional<client::Pending<v1::ReportRunReply>> call_;
  Micros sent_at_{};
  Micros send_at_{};
  client::Backoff backoff_;
  bool retrying_ = false;
  std::optional<Micros> unconfirmed_since_;  ///< Of a stage or the outcome.
  int stages_paid_ = 0;
  std::optional<RunVerdict> final_verdict_;
};

using OpenRunReport = std::function<std::shared_ptr<RunReport>(v1::RunResult)>;

/// The runs that a host is reporting. One outlives its session until the ledger has its outcome. For the
/// ticking thread alone.
class RunReports {
 public:
  explicit RunReports(RaidConnection& raids) : raids_(raids) {}

  /// Empty on a server that knows no raid service.
  OpenRunReport opener();
  void tick();
  bool idle() const { return reports_.empty(); }

 private:
  std::shared_ptr<RunReport> open(v1::RunResult run);
  void make_room();

  RaidConnection& raids_;
  std::vector<std::shared_ptr<RunReport>> reports_;  ///< Oldest first.
};

}  // namespace packraid::services
