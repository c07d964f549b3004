#pragma once

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/histogram.h>

#include <string>

namespace packraid::services {

/// What a process counts as it happens. Like its log there is one, for any thread to use.
struct Metrics {
  prometheus::Histogram& tick_seconds;
  prometheus::Counter& tick_overruns;
  prometheus::Counter& skipped_ticks;
  prometheus::Counter& session_faults;
  prometheus::Counter& recordings_stopped;
  prometheus::Counter& outcomes_refused;

  prometheus::Histogram& commit_seconds;
  prometheus::Counter& commit_failures;
  prometheus::Counter& events;
  prometheus::Histogram& event_lateness_seconds;
  prometheus::Histogram& watcher_lag_seconds;

  prometheus::Counter& unlogged_calls;
};

Metrics& metrics();

// Labels come from the server's own short lists, never from what a caller sent.
prometheus::Histogram& call_seconds(const std::string& method);
prometheus::Counter& calls_ended(const std::string& method, const std::string& code);
prometheus::Counter& refusals(const std::string& reason);
prometheus::Counter& connections_cut_off(const std::string& reason);
prometheus::Counter& runs_recorded(const std::string& outcome);

struct ScriptMetrics {
  prometheus::Counter& seconds;
  prometheus::Counter& instructions;
};

// In place of a mission's id, for the sessions that have none.
constexpr const char* setup_label = "(setup)";
constexpr const char* encounter_label = "(encounter)";

/// It also starts the mission's counts of faults at 0, since Prometheus sees no rise in a count that is new.
ScriptMetrics script_metrics(const std::string& mission);
prometheus::Counter& script_faults(const std::string& mission, const std::string& reason);

// For what only some servers have. Each is made when it is first asked for.
prometheus::Counter& counter(const std::string& name, const std::string& help,
                             const prometheus::Labels& labels = {});
prometheus::Histogram& seconds_histogram(const std::string& name, const std::string& help,
                                         const prometheus::Labels& labels = {});

/// For what is read off the server just before a scrape.
void set_gauge(const std::string& name, const std::string& help, double value,
               const prometheus::Labels& labels = {});

/// All of them, and the process's CPU, memory and descriptors, in Prometheus's text format.
std::string metrics_text();

}  // namespace packraid::services
