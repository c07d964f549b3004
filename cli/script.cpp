#include <fmt/core.h>

#include "cli/commands.hpp"
#include "content/files/files.hpp"
#include "content/sessions/mission_files.hpp"
#include "scripting/scripts.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

struct AnnotationOptions {
  std::string content = content::shipped("content");
  std::string mission;
};

template <class Declaration>
void add_new_names(const std::vector<Declaration>& from, std::vector<Declaration>& all) {
  for (const Declaration& one : from) {
    if (!session::index_of_name(all, one.name)) all.push_back(one);
  }
}

/// Of one mission, or with no id of them all. Where two declare a name, the first counts.
Result<session::Declarations> declarations_of(const AnnotationOptions& options) {
  // Annotations are wanted most while the scripts are still wrong, or not yet written.
  content::Problems problems;
  const content::SessionContent game =
      content::load_session_content_without_scripts(options.content, problems);
  TRY(problems.status());
  const std::vector<content::LoadedMission> loaded = content::load_missions(options.content, game, problems);
  TRY(problems.status());

  std::vector<content::Mission> missions;
  missions.reserve(loaded.size());
  for (const content::LoadedMission& one : loaded) missions.push_back(one.mission);
  const std::string& wanted = TRY(content::find_mission(missions, options.mission))->id;
  session::Declarations all;
  for (const content::LoadedMission& one : loaded) {
    if (!options.mission.empty() && one.mission.id != wanted) continue;
    for (const content::SessionContent& run : one.runs) {
      add_new_names(run.rules.declared.buttons, all.buttons);
      add_new_names(run.rules.declared.kinds, all.kinds);
      add_new_names(run.rules.declared.fields, all.fields);
      add_new_names(run.rules.declared.cues, all.cues);
    }
  }
  return all;
}

}  // namespace

void add_script(const Command& program) {
  const Command script = program.subcommand("script", "Describe the Lua API to people and to editors");

  const auto options = std::make_shared<AnnotationOptions>();
  const Command annotations = script.subcommand(
      "annotations", "Print the Lua language server's annotations, with a game's own fields");
  annotations.option("--content", options->content, "The game's folder");
  annotations.option("--mission", options->mission,
                     "Only what this mission declares. Default: every mission");
  annotations.on_run([options]() -> Result<Exit> {
    const session::Declarations declared = TRY(declarations_of(*options));
    fmt::print("{}", scripting::lua_annotations(declared));
    return Exit::fine;
  });

  script.subcommand("reference", "Print the API's reference, in Markdown").on_run([]() -> Result<Exit> {
    fmt::print("{}", scripting::lua_reference());
    return Exit::fine;
  });
}

}  // namespace packraid::cli
