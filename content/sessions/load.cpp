#include "content/sessions/load.hpp"

#include "content/files/files.hpp"
#include "content/levels/load.hpp"
#include "content/sessions/common_keys.hpp"
#include "content/sessions/declaration_keys.hpp"
#include "content/sessions/harmless_enemies.hpp"
#include "content/sessions/movement_keys.hpp"
#include "content/sessions/party_file.hpp"
#include "content/sessions/run_scripts.hpp"
#include "content/sessions/script_folder.hpp"
#include "content/sessions/stages.hpp"
#include "content/sessions/tuning.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::content {
namespace {

using RuleFileReader = std::function<Result<std::string>(const std::filesystem::path&)>;

SessionContent read_rule_files(const std::filesystem::path& folder, const RuleFileReader& text_of,
                               Problems& problems) {
  SessionContent content;
  StateHash hash;
  const auto load = [&](const std::string& name, const std::function<void(const Table&)>& read) {
    const std::string path = (folder / name).string();
    problems.note_file(path);
    const Result<std::string> text = text_of(path);
    if (!text) problems.error({path}, text.error().message);
    const TomlFile file(content.files[name] = text ? *text : "", path, problems);
    const bool is_empty = file.root().keys().empty();
    if (text && is_empty) file.root().error({}, "the file is empty");
    if (is_empty || !check_version(file.root(), std::nullopt)) {
      content.all_files_parsed = false;
      return;
    }
    read(file.root());
    file.report_unknown_keys();
    hash.add(file.hash());
  };
  const int errors_before = problems.error_count();
  load("players.toml", [&](const Table& root) {
    read_players(root, true, content.rules);
    if (problems.error_count() == errors_before) warn_of_unusable_moves(root, content.rules.player);
  });
  load("enemies.toml", [&](const Table& root) {
    read_enemies(root, content.rules);
    if (problems.error_count() == errors_before) warn_of_harmless_enemies(root, content.rules, {});
  });
  load("packs.toml", [&](const Table& root) {
    read_tactics(root, true, content.rules);
    read_packs(root, content);
  });
  load("run.toml", [&](const Table& root) {
    read_run(root, content);
    read_declarations(root, content.rules);
  });
  content.hash = hash.value();
  return content;
}

}  // namespace

SessionContent load_session_content_without_scripts(const std::filesystem::path& folder, Problems& problems) {
  const auto text_of = [](const std::filesystem::path& path) { return read_file(path, max_toml_bytes); };
  return read_rule_files(folder / "sessions", text_of, problems);
}

SessionContent load_session_content(const std::filesystem::path& folder, Problems& problems) {
  const int errors_before = problems.error_count();
  SessionContent content = load_session_content_without_scripts(folder, problems);
  content.scripts.folder = std::make_shared<const ScriptFolder>(folder, problems);
  if (problems.error_count() == errors_before) load_run_scripts(content, {}, problems);
  return content;
}

SessionContent parse_session_content(const RuleFiles& files, Problems& problems) {
  const auto text_of = [&](const std::filesystem::path& name) -> Result<std::string> {
    if (const auto file = files.find(name.string()); file != files.end()) return file->second;
    return fail("FILE_UNREADABLE", "this file is missing");
  };
  SessionContent content = read_rule_files({}, text_of, problems);
  content.scripts.folder = std::make_shared<const ScriptFolder>(files, problems);
  return content;
}

SessionContent read_setup(const Table& setup, SessionContent base) {
  const session::Rules before = base.rules;
  check_version(setup, session_format_version);
  read_players(setup, false, base.rules);
  warn_of_unusable_moves(setup, base.rules.player);
  read_enemies(setup, base.rules);
  warn_of_harmless_enemies(setup, base.rules, before);
  read_tactics(setup, false, base.rules);
  read_packs(setup, base);
  read_run(setup, base);
  read_declarations(setup, base.rules);
  read_loadouts(setup.table("loadouts"),
                base.all_files_parsed ? session::names_in(base.rules.weapons) : std::vector<std::string>(),
                base.loadouts);
  base.rules.game_rules = nullptr;
  base.run.named_packs.clear();
  base.scripts.used.clear();
  return base;
}

Result<SessionContent> parse_setup(std::string_view text, const std::string& name, SessionContent base) {
  Problems problems;
  const TomlFile file(text, name, problems);
  SessionContent content = read_setup(file.root(), std::move(base));
  file.report_unknown_keys();
  if (problems.error_count() == 0) load_run_scripts(content, {}, problems);
  TRY(problems.status("BAD_SETUP"));
  return content;
}

Result<std::filesystem::path> stage_level_path(const std::filesystem::path& folder,
                                               const std::string& level) {
  if (level.find_first_of("./") != std::string::npos) return std::filesystem::path(level);
  std::vector<std::string> names;
  for (const std::filesystem::path& file : toml_files_in(folder / "levels")) {
    names.push_back(file.stem().string());
    if (lower_case(names.back()) == lower_case(level)) return file;
  }
  return fail("BAD_LEVEL", "there is no level {}{}", in_quotes(level), suggest(level, names));
}

Result<std::shared_ptr<const world::Level>> bake_stage_level(const std::filesystem::path& folder,
                                                             const std::string& level,
                                                             std::span<const world::AgentSize> agents) {
  std::vector<Problem> unwanted;
  return bake_stage_level(folder, level, agents, unwanted);
}

Result<std::shared_ptr<const world::Level>> bake_stage_level(const std::filesystem::path& folder,
                                                             const std::string& level,
                                                             std::span<const world::AgentSize> agents,
                                                             std::vector<Problem>& warnings) {
  const std::filesystem::path path = TRY(stage_level_path(folder, level));
  Problems problems;
  std::shared_ptr<const world::Level> baked = load_level(path, agents, problems);
  TRY(problems.status("BAD_LEVEL"));
  warnings.insert(warnings.end(), problems.all().begin(), problems.all().end());
  return baked;
}

Result<session::RunPlan> plan_run(const SessionContent& content, const LevelProvider& levels) {
  session::RunPlan plan = content.run;
  const std::vector<world::AgentSize> agents = session::agent_sizes(content.rules);
  for (session::StagePlan& stage : plan.stages) stage.level = TRY(levels(stage.level_name, agents));
  return session::lay_out(content.rules, std::move(plan));
}

}  // namespace packraid::content
