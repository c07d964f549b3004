#pragma once

#include <optional>
#include <string>
#include <vector>

#include "packraid/v1/recording.pb.h"
#include "sim/core/result.hpp"

namespace packraid::services {

/// How a mission's scripts failed, cut to a size that a log line, a farewell and a recording's mark can hold.
/// Its texts come from a script or a file, so show them through `printable` or `in_quotes`.
struct ScriptFault {
  std::string reason;   ///< SCRIPT_ERROR or SCRIPT_OVER_BUDGET.
  std::string summary;  ///< "scripts/main.lua:12: what went wrong"
  std::vector<std::string> traceback;

  /// Of a `Session::rules_fault`.
  static ScriptFault of(const Error& rules_fault);
  /// Empty if the mark is of anything else.
  static std::optional<ScriptFault> in(const v1::RecordedMark& mark);

  std::string mark_text() const;
  /// The summary, and under it the traceback, each line of them printable.
  std::string printable_lines() const;

  friend bool operator==(const ScriptFault&, const ScriptFault&) = default;
};

}  // namespace packraid::services
