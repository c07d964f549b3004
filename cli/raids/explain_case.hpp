#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/raid/forecast.hpp"

namespace packraid::cli {

/// One raid for `packraid explain` to work through.
struct Case {
  raid::Terms terms;
  raid::Target target;
  raid::Script script;
};

/// `game` supplies the encounters, and the numbers that the case leaves out. An error names the key at fault.
Result<Case> read_case(const nlohmann::json& json, const raid::GameRules& game);

}  // namespace packraid::cli
