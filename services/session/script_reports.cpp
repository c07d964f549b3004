#include "services/session/script_reports.hpp"

#include <spdlog/spdlog.h>

#include "services/session/playback.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_logged_line_bytes = 1000;

std::string mission_label(const v1::RunResult& names) {
  if (!names.mission_id().empty()) return names.mission_id();
  return names.raid_id().empty() ? setup_label : encounter_label;
}

}  // namespace

ScriptReports::ScriptReports(std::string session_id, const v1::RunResult& names,
                             const session::Session& session)
    : session_id_(std::move(session_id)), mission_(mission_label(names)), session_(session) {
  if (session.rules().game_rules) metrics_.emplace(script_metrics(mission_));
}

void ScriptReports::follow_tick() {
  if (!metrics_) return;
  const session::RulesCost cost = session_.rules_cost();
  metrics_->seconds.Increment(std::chrono::duration<double>(cost.time - counted_.time).count());
  metrics_->instructions.Increment(static_cast<double>(cost.instructions - counted_.instructions));
  counted_ = cost;
  for (const session::ScriptLine& line : session_.script_lines()) log_line(line);
}

void ScriptReports::log_line(const session::ScriptLine& line) {
  if (!line_rate_.take(Rate::Time(std::chrono::floor<Micros>(session_.now())))) {
    ++lines_left_out_;
    return;
  }
  const std::size_t left_out = std::exchange(lines_left_out_, 0);
  spdlog::info("session {} of mission {} prints at tick {}, {}: {}{}", session_id_, mission_,
               session_.now().count(), printable(line.where), in_quotes(line.text, max_logged_line_bytes),
               left_out > 0 ? fmt::format(" (after {} lines that were left out)", left_out) : "");
}

void ScriptReports::report(const ScriptFault& fault) {
  const std::string traceback = fmt::to_string(fmt::join(fault.traceback, "; "));
  spdlog::error("session {} of mission {} is ended by its script at tick {}: {}: {}; traceback: {}",
                session_id_, mission_, session_.now().count(), fault.reason,
                in_quotes(fault.summary, fault.summary.size()), in_quotes(traceback, traceback.size()));
  script_faults(mission_, fault.reason).Increment();
}

}  // namespace packraid::services
