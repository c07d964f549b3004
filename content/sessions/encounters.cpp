#include "content/sessions/encounters.hpp"

#include <set>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_setup_bytes = 65'536;

/// The keys at which every setup has an error, because the content under it has.
std::set<std::string> inherited_faults(const SessionContent& base) {
  Problems problems;
  read_setup(TomlFile(std::string_view(), "", problems).root(), base);
  std::set<std::string> keys;
  for (const Problem& problem : problems.all()) keys.insert(problem.place.key);
  return keys;
}

Problems check_encounter_setup(std::string_view text, const std::string& name, const SessionContent& base) {
  Problems problems;
  const TomlFile file(text, name, problems);
  if (!file.parsed() || !base.all_files_parsed) return problems;
  const SessionContent setup = read_setup(file.root(), base);
  for (std::size_t i = 0; i < setup.run.stages.size(); ++i) {
    if (setup.run.stages[i].goal != session::Goal::none) continue;
    problems.error(file.root().has("stages") ? setup.stage_places[i].goal : file.root().place("stages"),
                   "a stage with no goal can never be won");
  }
  file.report_unknown_keys();
  return problems;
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
    const Problems own = check_encounter_setup(*text, path.string(), base);
    for (const Problem& problem : own.all()) {
      const bool may_follow_from_error = problem.severity == Severity::warning && own.error_count() > 0;
      if (!may_follow_from_error && !inherited.contains(problem.place.key)) problems.add(problem);
    }
    setups[name] = *text;
  }
  return setups;
}

}  // namespace packraid::content
