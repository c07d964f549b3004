#include "services/session/script_fault.hpp"

#include <fmt/format.h>

#include <sstream>

#include "services/session/playback.hpp"
#include "sim/core/reasons.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_summary_bytes = 1000;
constexpr std::size_t max_traceback_lines = 24;
constexpr std::size_t max_traceback_line_bytes = 256;

ScriptFault split_script_fault(std::string reason, std::string_view message) {
  ScriptFault fault{std::move(reason)};
  std::istringstream lines{std::string(message)};
  std::getline(lines, fault.summary);
  fault.summary = fault.summary.substr(0, max_summary_bytes);
  for (std::string line; fault.traceback.size() < max_traceback_lines && std::getline(lines, line);) {
    const std::string_view frame = trimmed(std::string_view(line).substr(0, max_traceback_line_bytes));
    if (!frame.empty() && frame != "stack traceback:") fault.traceback.emplace_back(frame);
  }
  return fault;
}

}  // namespace

ScriptFault ScriptFault::of(const Error& rules_fault) {
  const bool overran = has_reason(rules_fault, "SCRIPT_OVER_BUDGET");
  std::string_view message = rules_fault.message;
  // Whoever shows a fault says its tick.
  if (const std::size_t colon = message.find(": ");
      message.starts_with("tick ") && colon != std::string_view::npos)
    message.remove_prefix(colon + 2);
  return split_script_fault(overran ? "SCRIPT_OVER_BUDGET" : "SCRIPT_ERROR", message);
}

std::optional<ScriptFault> ScriptFault::in(const v1::RecordedMark& mark) {
  if (mark.kind() != v1::RecordedMark::FAULT) return std::nullopt;
  for (const char* known : {"SCRIPT_ERROR", "SCRIPT_OVER_BUDGET"}) {
    const std::string start = fmt::format("{}: ", known);
    if (mark.text().starts_with(start)) return split_script_fault(known, mark.text().substr(start.size()));
  }
  return std::nullopt;
}

std::string ScriptFault::mark_text() const {
  return fmt::format("{}: {}\n{}", reason, summary, fmt::join(traceback, "\n"));
}

std::string ScriptFault::printable_lines() const {
  std::string lines = printable(summary);
  for (const std::string& frame : traceback) lines += "\n  " + printable(frame);
  return lines;
}

}  // namespace packraid::services
