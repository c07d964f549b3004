#pragma once

#include <optional>
#include <string>

#include "packraid/v1/raid.pb.h"
#include "services/common/metrics.hpp"
#include "services/common/rate.hpp"
#include "services/session/script_fault.hpp"
#include "sim/session/session.hpp"

namespace packraid::services {

/// Of what one session's scripts print, in the session's own time. Ten seconds' worth may come at once.
constexpr int max_logged_script_lines_per_second = 5;

/// Tells the log and the metrics what one session's scripts print and cost, and how they fail.
class ScriptReports {
 public:
  /// `names` has the session's mission or raid, if any. `session` must outlive it.
  ScriptReports(std::string session_id, const v1::RunResult& names, const session::Session& session);

  /// After each tick, even one in which the scripts failed.
  void follow_tick();
  void report(const ScriptFault& fault);

 private:
  void log_line(const session::ScriptLine& line);

  std::string session_id_;
  std::string mission_;
  const session::Session& session_;
  std::optional<ScriptMetrics> metrics_;  ///< Empty if the session has no scripts.
  session::RulesCost counted_;
  Rate line_rate_{max_logged_script_lines_per_second};
  std::size_t lines_left_out_ = 0;  ///< Since the last that was logged.
};

}  // namespace packraid::services
