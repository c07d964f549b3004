#include "content/sessions/encounters.hpp"

#include <optional>
#include <set>

#include "content/files/files.hpp"
#include "content/sessions/run_scripts.hpp"
#include "content/sessions/setup_files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

/// Empty if it has errors, or cannot be judged yet.
std::optional<SessionContent> read_encounter_setup(std::string_view text, const std::string& name,
                                                   const SessionContent& base, Problems& problems) {
  const TomlFile file(text, name, problems);
  if (!file.parsed() || !base.all_files_parsed) return std::nullopt;
  SessionContent setup = read_setup(file.root(), base);
  for (std::size_t i = 0; i < setup.run.stages.size() && setup.scripts.entries.empty(); ++i) {
    if (setup.run.stages[i].goal != session::Goal::none) continue;
    problems.error(file.root().has("stages") ? setup.stage_places[i].goal : file.root().place("stages"),
                   "a stage with no goal can never be won");
  }
  file.report_unknown_keys();
  if (problems.error_count() > 0) return std::nullopt;
  return setup;
}

}  // namespace

std::string encounter_file(std::string_view threat, std::string_view difficulty) {
  return lower_case(fmt::format("encounters/{}/{}.toml", threat, difficulty));
}

std::map<std::string, std::filesystem::path> encounter_files(const std::filesystem::path& folder) {
  std::map<std::string, std::filesystem::path> files;
  std::error_code no_such_folder;
  for (const std::filesystem::path& path :
       std::filesystem::recursive_directory_iterator(folder / "encounters", no_such_folder)) {
    if (!is_toml_file(path)) continue;
    std::filesystem::path& file =
        files[encounter_file(path.parent_path().filename().string(), path.stem().string())];
    file = std::max(file, path);
  }
  return files;
}

EncounterSetups load_encounter_setups(const std::filesystem::path& folder, const SessionContent& base,
                                      Problems& problems) {
  const std::set<std::string> inherited = inherited_faults(base);
  EncounterSetups setups;
  for (const auto& [name, path] : encounter_files(folder)) {
    const Result<std::string> text = read_file(path, max_setup_bytes);
    if (!text) {
      problems.error({path.string()}, text.error().message);
      continue;
    }
    Problems own;
    std::optional<SessionContent> setup = read_encounter_setup(*text, path.string(), base, own);
    add_setup_problems(own, inherited, problems);
    if (setup) load_run_scripts(*setup, "in " + in_quotes(name), problems);
    setups[name] = *text;
  }
  return setups;
}

}  // namespace packraid::content
