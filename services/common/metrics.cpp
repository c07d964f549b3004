#include "services/common/metrics.hpp"

#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace packraid::services {
namespace {

prometheus::Registry& registry() {
  static prometheus::Registry all;
  return all;
}

prometheus::Family<prometheus::Counter>& counters(const std::string& name, const std::string& help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry());
}

void read_process() {
  static prometheus::Counter& cpu = counters("process_cpu_seconds_total", "User and system time").Add({});
  cpu.Increment(static_cast<double>(std::clock()) / CLOCKS_PER_SEC - cpu.Value());

  double pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  set_gauge("process_resident_memory_bytes", "Memory in use", resident_pages * getpagesize());

  std::error_code unreadable;
  const std::filesystem::directory_iterator descriptors("/proc/self/fd", unreadable);
  set_gauge("process_open_fds", "Open file descriptors", std::ranges::distance(descriptors));
}

}  // namespace

prometheus::Counter& counter(const std::string& name, const std::string& help,
                             const prometheus::Labels& labels) {
  return counters(name, help).Add(labels);
}

prometheus::Histogram& seconds_histogram(const std::string& name, const std::string& help,
                                         const prometheus::Labels& labels) {
  const prometheus::Histogram::BucketBoundaries bounds{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                                       0.1,    0.25,  0.5,    1,     2.5,  10,    60};
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry()).Add(labels, bounds);
}

Metrics& metrics() {
  static Metrics all{
      seconds_histogram("packraid_tick_seconds", "One tick of all sessions"),
      counters("packraid_tick_overruns_total", "Ticks that ended after the next was due").Add({}),
      counters("packraid_skipped_ticks_total", "Ticks given up, being over half a second late").Add({}),
      counters("packraid_session_faults_total", "Sessions ended by a broken invariant").Add({}),
      counters("packraid_recordings_stopped_total", "Recordings that stopped before their session").Add({}),
      counters("packraid_outcomes_refused_total",
               "Outcomes of live encounters and runs that the ledger did not take")
          .Add({}),
      seconds_histogram("packraid_commit_seconds", "One transaction of the ledger, with its sync"),
      counters("packraid_commit_failures_total", "Transactions that failed").Add({}),
      counters("packraid_events_total", "Raid events committed").Add({}),
      seconds_histogram("packraid_event_lateness_seconds", "From a raid's deadline to its event's commit"),
      seconds_histogram("packraid_watcher_lag_seconds",
                        "The age of an event when it is sent to a watcher that had caught up"),
      counters("packraid_unlogged_calls_total", "Calls left out of the log, to keep its rate").Add({}),
  };
  return all;
}

prometheus::Histogram& call_seconds(const std::string& method) {
  return seconds_histogram("packraid_call_seconds", "From a unary call's arrival to its reply",
                           {{"method", method}});
}

prometheus::Counter& calls_ended(const std::string& method, const std::string& code) {
  static auto& family = counters("packraid_calls_total", "Calls that have ended, by gRPC status");
  return family.Add({{"method", method}, {"code", code}});
}

prometheus::Counter& refusals(const std::string& reason) {
  static auto& family = counters("packraid_refusals_total", "Calls that ended with an error, by its reason");
  return family.Add({{"reason", reason}});
}

prometheus::Counter& connections_cut_off(const std::string& reason) {
  static auto& family = counters("packraid_connections_cut_off_total", "Connections closed at a limit");
  return family.Add({{"reason", reason}});
}

prometheus::Counter& runs_recorded(const std::string& outcome) {
  static auto& family = counters("packraid_runs_recorded_total", "Co-op runs' results committed, by outcome");
  return family.Add({{"outcome", outcome}});
}

ScriptMetrics script_metrics(const std::string& mission) {
  static auto& seconds = counters("packraid_script_seconds_total", "Time spent in missions' scripts");
  static auto& instructions = counters("packraid_script_instructions_total", "Instructions that scripts ran");
  for (const char* reason : {"SCRIPT_ERROR", "SCRIPT_OVER_BUDGET"}) script_faults(mission, reason);
  return {seconds.Add({{"mission", mission}}), instructions.Add({{"mission", mission}})};
}

prometheus::Counter& script_faults(const std::string& mission, const std::string& reason) {
  static auto& family = counters("packraid_script_faults_total", "Sessions ended by their mission's scripts");
  return family.Add({{"mission", mission}, {"reason", reason}});
}

void set_gauge(const std::string& name, const std::string& help, double value,
               const prometheus::Labels& labels) {
  prometheus::BuildGauge().Name(name).Help(help).Register(registry()).Add(labels).Set(value);
}

std::string metrics_text() {
  metrics();
  read_process();
  return prometheus::TextSerializer().Serialize(registry().Collect());
}

}  // namespace packraid::services
