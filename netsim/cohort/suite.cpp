#include "netsim/cohort/suite.hpp"

#include <algorithm>
#include <list>
#include <thread>
#include <tuple>

#include "content/files/files.hpp"
#include "content/files/scratch.hpp"
#include "netsim/cohort/level_start.hpp"
#include "netsim/cohort/plan.hpp"
#include "netsim/link/child.hpp"
#include "netsim/link/link.hpp"
#include "netsim/link/signals.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int max_attempts = 3;
/// A cohort on sockets mostly waits.
constexpr int socket_cohorts_per_core = 4;
constexpr std::size_t max_result_bytes = std::size_t{1} << 30U;

/// Keeps as many workers going as are allowed, until every job has its runs.
class WorkerPool {
 public:
  WorkerPool(std::deque<Job> jobs, fs::path scratch, fs::path bundles, std::function<std::string()> token,
             SuiteReport& report)
      : scratch_(std::move(scratch)),
        bundles_(std::move(bundles)),
        token_(std::move(token)),
        report_(report) {
    for (Job& job : jobs) {
      progress_.total += job.seeds;
      waiting_.push_back({std::move(job)});
    }
  }

  Status run(std::size_t max_workers, const std::function<void(const Progress&)>& on_progress) {
    const HeldSignals signals{SIGINT, SIGTERM, SIGCHLD};
    while (!waiting_.empty() || !working_.empty()) {
      while (!waiting_.empty() && working_.size() < max_workers) TRY(start_next());
      const int signal = signals.wait(100ms);
      report_.interrupted = signal == SIGINT || signal == SIGTERM;
      if (report_.interrupted) break;
      for (auto worker = working_.begin(); worker != working_.end();) {
        const bool is_done = worker->process->status().has_value();
        if (is_done) TRY(collect(*worker, on_progress));
        worker = is_done ? working_.erase(worker) : std::next(worker);
      }
      on_progress(progress());
    }
    working_.clear();
    return {};
  }

 private:
  struct Worker {
    Job job;
    int attempt = 1;
    std::unique_ptr<Child> process;
  };

  static fs::path log_of(const Job& job) { return fs::path(job.scratch) / "cohort.log"; }

  Status start_next() {
    Worker worker = std::move(waiting_.front());
    waiting_.pop_front();
    worker.job.scratch = scratch_ / std::to_string(++started_);
    worker.job.bundles = bundles_;
    if (token_) worker.job.token = token_();
    const fs::path file = fs::path(worker.job.scratch) / "job";
    TRY(write_job(file, worker.job));
    worker.process = TRY(Child::start(
        {.command = {worker.job.program, "cohort", "--worker", file}, .output_file = log_of(worker.job)}));
    working_.push_back(std::move(worker));
    return {};
  }

  Status collect(const Worker& worker, const std::function<void(const Progress&)>& on_progress) {
    Result<std::vector<RunReport>> runs = runs_of(worker);
    std::error_code ignored;
    fs::remove_all(worker.job.scratch, ignored);
    if (!runs) return skip(worker.job, runs.error());
    for (RunReport& run : *runs) {
      run.attempts = worker.attempt;
      const bool again = run.may_be_retried() && worker.attempt < max_attempts;
      progress_.finished += again ? 0 : 1;
      Progress now = progress();
      now.just_finished = &run;
      now.will_retry = again;
      on_progress(now);
      if (again) waiting_.push_back({worker.job, worker.attempt + 1});
      for (const std::string& warning : run.warnings) add_warning(warning, report_.warnings);
      if (!again) report_.runs.push_back(std::move(run));
    }
    return {};
  }

  Status skip(const Job& job, const Error& refusal) {
    if (!job.may_skip || (!has_reason(refusal, "BAD_LEVEL") && !has_reason(refusal, "BAD_STAGE")))
      return refusal;
    progress_.total -= job.seeds;
    if (job.draws_first) note_skipped(job.name, job.peers, skip_reason_for(refusal), report_);
    return {};
  }

  static Result<std::vector<RunReport>> runs_of(const Worker& worker) {
    const Job& job = worker.job;
    if (const Result<std::string> refusal = content::read_file(job.refusal_file(), max_result_bytes)) {
      const std::size_t line_end = refusal->find('\n');
      return Error{Code::invalid_argument, refusal->substr(0, line_end), refusal->substr(line_end + 1)};
    }
    const Result<std::string> bytes = content::read_file(job.runs_file(), max_result_bytes);
    std::optional<std::vector<RunReport>> runs = bytes ? unpack_runs(*bytes) : std::nullopt;
    if (runs && worker.process->wait() == 0) return *std::move(runs);

    const Result<std::string> log = content::read_file(log_of(job), max_result_bytes);
    const std::string reason = fmt::format("The cohort's process ended with status {}: {}",
                                           worker.process->wait(), in_quotes(log ? *log : "", 2000));
    std::vector<RunReport> aborted;
    aborted.reserve(job.seeds);
    for (int i = 0; i < job.seeds; ++i) {
      aborted.push_back({.scenario = job.name,
                         .peers = job.peers,
                         .link = job.link,
                         .seed = job.first_seed + i,
                         .lane = job.lane,
                         .reason = reason});
    }
    return aborted;
  }

  Progress progress() const {
    Progress now = progress_;
    now.elapsed_s = to_seconds(steady_now() - began_);
    for (const Worker& worker : working_) {
      now.playing.push_back(fmt::format("{}/{}", worker.job.name, worker.job.peers));
    }
    return now;
  }

  fs::path scratch_;
  fs::path bundles_;
  std::function<std::string()> token_;
  SuiteReport& report_;
  std::deque<Worker> waiting_;
  std::list<Worker> working_;
  int started_ = 0;
  Micros began_ = steady_now();
  Progress progress_;
};

Status write_reports(const SuiteReport& report, const fs::path& folder) {
  TRY(content::write_file(folder / "report.json", as_json(report)));
  TRY(content::write_file(folder / "junit.xml", as_junit(report)));
  return content::write_file(folder / "report.html", as_html(report));
}

/// With every path absolute, so that recordings and printed commands work from anywhere.
SuiteOptions settled(SuiteOptions options) {
  options.program = fs::canonical(options.program);
  options.content = options.content.empty() ? content::shipped("content") : fs::absolute(options.content);
  if (!options.level.empty()) options.level = fs::absolute(options.level).lexically_normal();
  if (!options.out.empty()) options.out = fs::absolute(options.out).lexically_normal();
  return options;
}

Result<SuiteReport> run_in(const fs::path& scratch, SuiteOptions options,
                           const std::function<void(const Progress&)>& on_progress) {
  const Micros began = steady_now();
  if (options.start)
    options.level = TRY(write_level_with_start(options.level, *options.start, scratch / "with-start"));
  SuiteReport report;
  std::deque<Job> jobs = TRY(plan_suite(options, scratch, report));
  // Reports from an earlier suite must not outlive one that is killed.
  report.interrupted = true;
  if (!options.out.empty()) TRY(write_reports(report, options.out));
  report.interrupted = false;

  const int cores = std::max(1U, std::thread::hardware_concurrency());
  const int workers =
      options.jobs > 0 ? options.jobs : cores * (report.link == "virtual" ? 1 : socket_cohorts_per_core);
  const fs::path bundles =
      options.out.empty() ? TRY(content::make_temporary_folder("bundles")) : options.out / "bundles";
  const Status ran = WorkerPool(std::move(jobs), scratch, bundles, options.connection.token, report)
                         .run(workers, on_progress);
  std::error_code ignored;
  if (options.out.empty() && report.passed()) {
    fs::remove_all(bundles, ignored);
    for (RunReport& run : report.runs) run.bundle = run.recording = run.replay = run.play_again = "";
  }
  fs::remove(bundles, ignored);  // If it is empty.
  TRY(ran);

  const auto order = [](const RunReport& run) { return std::tie(run.scenario, run.peers, run.seed); };
  std::ranges::sort(report.runs, {}, order);
  std::ranges::sort(report.skipped, {}, order);
  report.took_s = to_seconds(steady_now() - began);
  if (!options.out.empty()) TRY(write_reports(report, options.out));
  return report;
}

}  // namespace

Result<SuiteReport> run_suite(const SuiteOptions& options,
                              const std::function<void(const Progress&)>& on_progress) {
  const fs::path scratch = TRY(content::make_temporary_folder("cohort"));
  Result<SuiteReport> report =
      run_in(scratch, settled(options), on_progress ? on_progress : [](const Progress&) {});
  std::error_code ignored;
  fs::remove_all(scratch, ignored);
  return report;
}

}  // namespace packraid::netsim
