#pragma once

#include <vector>

#include "scripting/sandbox/chunk.hpp"
#include "scripting/scripts.hpp"

namespace packraid::scripting::api {

/// Finds the misspelt names in a mission's scripts, even in code that has not run. By file and line.
std::vector<ScriptProblem> check_names(const Modules& used, const ScriptFiles& files,
                                       const session::Rules& rules, const session::RunPlan& plan);

}  // namespace packraid::scripting::api
