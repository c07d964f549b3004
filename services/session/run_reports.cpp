#include "services/session/run_reports.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "services/common/metrics.hpp"
#include "services/session/ledger_waits.hpp"
#include "sim/core/reasons.hpp"

namespace packraid::services {
namespace {

constexpr int reports_per_lease = 5;
/// So that a ledger which is away costs the tick little, however many runs wait for it.
constexpr int max_retries_per_tick = 4;
constexpr std::size_t max_waiting_reports = 10'000;

/// Whether the ledger itself has said no, rather than a limit, a proxy or the network.
bool refuses_the_report(const Error& error) {
  return error.code == Code::invalid_argument || error.code == Code::data_loss ||
         has_reason(error, "REQUEST_TOO_LARGE");
}

}  // namespace

RunReport::RunReport(v1::RunResult run) { *request_.mutable_run() = std::move(run); }

void RunReport::set_standings(v1::RunResult standings) {
  const std::lock_guard lock(mutex_);
  run().set_duration_ms(standings.duration_ms());
  run().mutable_players()->Swap(standings.mutable_players());
}

void RunReport::add_stage(v1::ReportRunRequest::Stage stage) {
  const std::lock_guard lock(mutex_);
  *request_.add_stages() = std::move(stage);
  run().set_stages_cleared(request_.stages_size());
  has_news_ = true;
}

void RunReport::finish(v1::RunOutcome outcome) {
  const std::lock_guard lock(mutex_);
  run().set_outcome(outcome);
  has_news_ = true;
}

RunVerdict RunReport::verdict() const {
  const std::lock_guard lock(mutex_);
  if (final_verdict_) return *final_verdict_;
  if (!has_news_ && !unconfirmed_since_) return RunVerdict::recorded;
  return overdue_ ? RunVerdict::unknown : RunVerdict::pending;
}

void RunReport::take_news(Micros now) {
  if (std::exchange(has_news_, false)) {
    call_.reset();  // Its reply would not speak of this.
    if (!retrying_) send_at_ = {};
    if (!unconfirmed_since_) unconfirmed_since_ = now;
  }
  overdue_ = now - unconfirmed_since_.value_or(now) >= max_wait_for_ledger;
}

void RunReport::send(const std::shared_ptr<client::Channel>& ledger) {
  sent_at_ = ledger->now();
  call_ = client::RaidClient(ledger, one_try).report_run(request_);
}

void RunReport::poll(Micros now) {
  const std::optional<Result<v1::ReportRunReply>> answer = call_ ? call_->poll() : std::nullopt;
  if (!answer) return;
  call_.reset();
  if (answer->ok()) return take_reply(**answer);
  take_error(answer->error(), now);
}

void RunReport::take_reply(const v1::ReportRunReply& reply) {
  retrying_ = false;
  backoff_.reset();
  unconfirmed_since_.reset();
  overdue_ = false;
  stages_paid_ = reply.stages_paid();
  send_at_ = sent_at_ + Millis(reply.lease_ms()) / reports_per_lease;
  if (reply.outcome() != run().outcome() || owes_rewards()) {
    give_up("its lease had run out");
    final_verdict_ = RunVerdict::lost;
  } else if (finished()) {
    final_verdict_ = RunVerdict::recorded;
  }
}

void RunReport::take_error(const Error& error, Micros now) {
  if (has_reason(error, "UNKNOWN_METHOD")) {
    // The raid server is of a release that pays no runs, and its players play on as they did then.
    give_up("the raid server must be upgraded first");
    final_verdict_ = RunVerdict::recorded;
  } else if (refuses_the_report(error) || now - unconfirmed_since_.value_or(now) > max_time_to_report) {
    give_up(error.message);
  } else {
    retrying_ = true;
    send_at_ = backoff_.next_attempt(now);
  }
}

void RunReport::give_up(std::string_view why) {
  metrics().outcomes_refused.Increment();
  spdlog::warn("the ledger does not take run {} of session {}, which has {} stages unpaid: {}", run().epoch(),
               run().session_id(), request_.stages_size() - stages_paid_, why);
  call_.reset();
  final_verdict_ = RunVerdict::unknown;
}

OpenRunReport RunReports::opener() {
  return raids_.check_configured() ? std::bind_front(&RunReports::open, this) : OpenRunReport();
}

std::shared_ptr<RunReport> RunReports::open(v1::RunResult run) {
  const std::lock_guard lock(opened_mutex_);
  return opened_.emplace_back(std::make_shared<RunReport>(std::move(run)));
}

bool RunReports::idle() const {
  const std::lock_guard lock(opened_mutex_);
  return reports_.empty() && opened_.empty();
}

void RunReports::take_opened() {
  const std::lock_guard lock(opened_mutex_);
  for (std::shared_ptr<RunReport>& report : opened_) {
    if (reports_.size() >= max_waiting_reports) make_room();
    reports_.push_back(std::move(report));
  }
  opened_.clear();
}

/// Gives up the oldest finished run, and one that is owed rewards only if there is no other.
void RunReports::make_room() {
  const auto least_missed = std::ranges::min_element(reports_, {}, [](const auto& report) {
    const std::lock_guard lock(report->mutex_);
    return std::pair(!report->finished(), report->owes_rewards());
  });
  {
    RunReport& report = **least_missed;
    const std::lock_guard lock(report.mutex_);
    if (!report.finished()) return;
    report.give_up("too many runs are waiting for it");
  }
  reports_.erase(least_missed);
}

void RunReports::tick() {
  take_opened();
  if (reports_.empty()) return;
  const Micros now = raids_.channel()->now();
  int retries = 0;
  // Those that may have players waiting, or a lease to keep, get the tick's retries first.
  for (const bool awaited : {true, false}) {
    for (const auto& report : reports_) {
      const std::lock_guard lock(report->mutex_);
      report->take_news(now);
      if (report->is_awaited() != awaited) continue;
      report->poll(now);
      if (report->is_due(now) && (!report->retrying_ || ++retries <= max_retries_per_tick))
        report->send(raids_.channel());
    }
  }
  std::erase_if(reports_, [](const auto& report) { return report->final_verdict_.has_value(); });
}

}  // namespace packraid::services
