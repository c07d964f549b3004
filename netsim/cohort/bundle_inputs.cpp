#include "netsim/cohort/bundle_inputs.hpp"

#include <map>
#include <set>
#include <span>

#include "content/files/files.hpp"
#include "content/files/toml_draft.hpp"
#include "content/levels/source_files.hpp"
#include "content/sessions/encounters.hpp"
#include "content/sessions/mission_files.hpp"
#include "content/sessions/script_folder.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

namespace fs = std::filesystem;

/// No loader takes a larger file.
constexpr std::size_t max_input_bytes = std::size_t{256} << 20U;

Status copy_bytes(const fs::path& from, const fs::path& to) {
  return content::write_file(to, TRY(content::read_file(from, max_input_bytes)));
}

/// Copies a mesh and the buffers that it names, keeping them where they lie from each other. Returns the
/// mesh's path within `folder`.
Result<fs::path> copy_mesh(std::span<const fs::path> files, const fs::path& folder) {
  const auto normal = [](const fs::path& file) { return fs::absolute(file).lexically_normal(); };
  fs::path root = normal(files.front()).parent_path();
  for (const fs::path& file : files) {
    while (*normal(file).lexically_relative(root).begin() == "..") root = root.parent_path();
  }
  for (const fs::path& file : files) TRY(copy_bytes(file, folder / normal(file).lexically_relative(root)));
  return normal(files.front()).lexically_relative(root);
}

/// Copies a bare mesh, or a level's TOML with its mesh. Returns the level's path within `folder`.
Result<fs::path> copy_level(const fs::path& level, const fs::path& folder) {
  const std::vector<fs::path> files = TRY(content::level_source_files(level));
  if (lower_case(level.extension().string()) != ".toml") return copy_mesh(files, folder);
  const fs::path meshes = level.stem().string() + "-mesh";
  content::TomlDraft draft(TRY(content::read_file(level, max_input_bytes)));
  draft.merge("");
  draft.set("", "mesh", (meshes / TRY(copy_mesh(std::span(files).subspan(1), folder / meshes))).string());
  TRY(content::write_file(folder / level.filename(), draft.text() + "\n"));
  return level.filename();
}

Status copy_folder(const fs::path& from, const fs::path& to) {
  std::error_code no_such_folder;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from, no_such_folder)) {
    if (lower_case(entry.path().extension().string()) == ".toml")
      TRY(copy_bytes(entry.path(), to / entry.path().lexically_relative(from)));
  }
  return {};
}

/// Those of the scenario, and those that any host of this game may bake.
Result<std::set<std::string>> names_of_needed_levels(const fs::path& game, const Scenario& scenario) {
  content::Problems problems;
  const content::SessionContent own = content::load_session_content(game, problems);
  std::set<std::string> names;
  const auto add = [&](const content::SessionContent& played) {
    for (const session::StagePlan& stage : played.run.stages) names.insert(lower_case(stage.level_name));
  };
  add(own);
  for (const Case& one : scenario.cases) add(one.content);
  for (const auto& [file, setup] : content::load_encounter_setups(game, own, problems))
    add(TRY(content::parse_setup(setup, file, own)));
  TRY(problems.status());
  for (const content::LoadedMission& mission : content::load_missions(game, own, problems)) {
    for (const content::SessionContent& run : mission.runs) add(run);
  }
  TRY(problems.status());
  return names;
}

Status copy_game(const fs::path& from, const Scenario& scenario, const fs::path& to) {
  for (const char* folder : {"sessions", "encounters", "raids"}) TRY(copy_folder(from / folder, to / folder));
  for (const auto& [path, text] : scenario.cases.front().content.scripts.folder->files())
    TRY(content::write_file(to / path, text));
  content::Problems reported_below;
  for (const fs::path& file : content::mission_files(from, reported_below))
    TRY(copy_bytes(file, to / "missions" / file.filename()));
  if (scenario.uses(Verb::raid)) TRY(copy_level(from / "city/city.toml", to / "city"));
  for (const std::string& name : TRY(names_of_needed_levels(from, scenario))) {
    // One that the game lacks was replaced by --level, or belongs to an encounter that was not played.
    const Result<fs::path> level = content::stage_level_path(from, name);
    if (level && level->parent_path() == from / "levels") TRY(copy_level(*level, to / "levels"));
  }
  return {};
}

/// Copies the levels and profiles that the scenario names by path, and points it at the copies.
Status copy_scenario(const Scenario& scenario, const fs::path& bundle) {
  content::TomlDraft draft(scenario.source);
  draft.merge("");
  draft.set("", "name", scenario.name);  // The link's luck goes by it.
  std::map<fs::path, fs::path> copies;
  for (const NamedLevel& level : scenario.level_files) {
    fs::path& copy = copies[level.file];
    const fs::path folder = fmt::format("level-{}", copies.size());
    if (copy.empty()) copy = folder / TRY(copy_level(level.file, bundle / folder));
    draft.set(level.stage, "level", copy.string());
  }
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const std::optional<Profile>& profile = scenario.steps[i].profile;
    if (!profile) continue;
    const std::string name = fmt::format("profile-of-step-{}.toml", i + 1);
    TRY(content::write_file(bundle / name, as_toml(*profile)));
    draft.set(fmt::format("steps[{}]", i), "profile", name);
  }
  return content::write_file(bundle / "scenario.toml", draft.text() + "\n");
}

}  // namespace

Status copy_inputs(const Job& job, const Scenario& scenario, const fs::path& bundle) {
  TRY(content::write_file(bundle / "scenario-as-written.toml", scenario.source));
  TRY(content::write_file(bundle / "profile.toml", as_toml(job.profile)));
  TRY(copy_scenario(scenario, bundle));
  return copy_game(job.content, scenario, bundle / "game");
}

}  // namespace packraid::netsim
