#include "content/sessions/run_scripts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "content/sessions/script_folder.hpp"

namespace packraid::content {
namespace {

/// A recording's header must hold them.
constexpr std::size_t max_bytes_of_used_scripts = std::size_t{1} << 20U;

std::optional<std::string> fault_of_size(const scripting::ScriptFiles& files,
                                         const std::vector<std::string>& used) {
  std::size_t bytes = 0;
  for (const std::string& path : used) bytes += files.at(path).size();
  if (bytes <= max_bytes_of_used_scripts) return std::nullopt;
  return fmt::format("with all that they require these have {} bytes; the limit is {}", bytes,
                     max_bytes_of_used_scripts);
}

}  // namespace

bool load_run_scripts(SessionContent& content, std::string_view context, Problems& problems) {
  RunScripts& scripts = content.scripts;
  if (scripts.entries.empty() || !scripts.folder) return true;
  const auto refuse = [&](std::string why) {
    add_script_problem({Severity::error, scripts.place, std::move(why)}, {}, problems);
    return false;
  };
  if (!scripts.folder->is_sound()) return false;
  for (const std::string& entry : scripts.entries) {
    if (const auto fault = scripts.folder->fault_of_entry(entry)) return refuse(*fault);
  }

  content.run.named_packs.clear();
  for (const auto& [name, pack] : content.packs) content.run.named_packs.push_back(pack);
  scripting::LoadedScripts loaded = scripts.folder->load(scripts.entries, content.rules, content.run);
  for (const scripting::ScriptProblem& problem : loaded.problems)
    add_script_problem(scripts.folder->locate(problem), context, problems);
  if (!loaded.rules) return false;
  if (const auto fault = fault_of_size(scripts.folder->files(), loaded.used)) return refuse(*fault);
  content.rules.game_rules = std::move(loaded.rules);
  scripts.used = std::move(loaded.used);
  return true;
}

void add_script_problem(Problem problem, std::string_view context, Problems& problems) {
  const auto is_the_same = [&](const Problem& known) {
    return known.place.file == problem.place.file && known.place.line == problem.place.line &&
           known.message.starts_with(problem.message);
  };
  if (std::ranges::any_of(problems.all(), is_the_same)) return;
  if (!context.empty()) problem.message += fmt::format(" ({})", context);
  problems.add(std::move(problem));
}

}  // namespace packraid::content
