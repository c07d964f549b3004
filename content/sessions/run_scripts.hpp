#pragma once

#include <string_view>

#include "content/sessions/load.hpp"

namespace packraid::content {

/// Loads the run's scripts, if it has any, and fills `Rules::game_rules`, `RunPlan::named_packs` and
/// `RunScripts::used`. The rest of `content` must have no errors. False if the scripts have.
///
/// A problem that `problems` has already is not added again. The others end with `context`, such as
/// `in the mission "x"`, since a script may be sound with one mission's declarations and not with another's.
bool load_run_scripts(SessionContent& content, std::string_view context, Problems& problems);

/// Adds it with its context, unless `problems` has it with any.
void add_script_problem(Problem problem, std::string_view context, Problems& problems);

}  // namespace packraid::content
