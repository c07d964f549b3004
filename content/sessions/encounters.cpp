#include "content/sessions/encounters.hpp"

#include <set>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t most_setup_bytes = 65'536;

}  // namespace

std::string encounter_file(std::string_view threat, std::string_view difficulty) {
  return lower_case(fmt::format("encounters/{}/{}.toml", threat, difficulty));
}

EncounterSetups load_encounter_setups(const std::filesystem::path& folder, const SessionContent& base,
                                      Problems& problems) {
  std::set<std::filesystem::path> paths;
  std::error_code no_such_folder;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(folder / "encounters", no_such_folder)) {
    if (lower_case(entry.path().extension().string()) == ".toml") paths.insert(entry.path());
  }

  EncounterSetups setups;
  for (const std::filesystem::path& path : paths) {
    const Result<std::string> text = read_file(path, most_setup_bytes);
    if (!text) {
      problems.error({path.string()}, text.error().message);
      continue;
    }
    const TomlFile file(*text, path.string(), problems);
    for (const session::StagePlan& stage : read_setup(file.root(), base).run.stages) {
      if (stage.goal == session::Goal::none)
        file.root().error("stages", "a stage with no goal can never be won");
    }
    file.report_unknown_keys();
    setups[encounter_file(path.parent_path().filename().string(), path.stem().string())] = *text;
  }
  return setups;
}

}  // namespace packraid::content
