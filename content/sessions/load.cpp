#include "content/sessions/load.hpp"

#include <algorithm>

#include "content/levels/load.hpp"
#include "content/sessions/stages.hpp"
#include "content/sessions/tuning.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr int format_version = 1;

void check_version(const Table& root, std::optional<int> fallback) {
  const int version = root.integer("version", {1, 1e9}, fallback);
  if (version > format_version) {
    root.error("version", fmt::format("this is version {}, and this packraid reads up to {}; upgrade it",
                                      version, format_version));
  }
}

std::vector<std::string> level_names(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

SessionContent load_session_content(const std::filesystem::path& folder, Problems& problems) {
  SessionContent content;
  StateHash hash;
  const auto load = [&](std::string_view name, const std::function<void(const Table&)>& read) {
    const TomlFile file(folder / "sessions" / name, problems);
    check_version(file.root(), std::nullopt);
    read(file.root());
    file.report_unknown_keys();
    hash.add(file.hash());
  };
  load("players.toml", [&](const Table& root) { read_players(root, true, content.rules); });
  load("enemies.toml", [&](const Table& root) { read_enemies(root, content.rules); });
  load("packs.toml", [&](const Table& root) {
    read_tactics(root, true, content.rules);
    read_packs(root, content);
  });
  load("run.toml", [&](const Table& root) { read_run(root, content); });
  content.hash = hash.value();
  return content;
}

SessionContent read_setup(const Table& setup, SessionContent base) {
  check_version(setup, format_version);
  read_players(setup, false, base.rules);
  read_enemies(setup, base.rules);
  read_tactics(setup, false, base.rules);
  read_packs(setup, base);
  read_run(setup, base);
  return base;
}

Result<SessionContent> parse_setup(std::string_view text, const std::string& name, SessionContent base) {
  Problems problems;
  const TomlFile file(text, name, problems);
  SessionContent content = read_setup(file.root(), std::move(base));
  file.report_unknown_keys();
  TRY(problems.status("BAD_SETUP"));
  return content;
}

Result<std::shared_ptr<const world::Level>> bake_stage_level(const std::filesystem::path& folder,
                                                             const std::string& level,
                                                             std::span<const world::AgentSize> agents) {
  std::filesystem::path path = level;
  if (level.find_first_of("./") == std::string::npos) {
    const std::vector<std::string> names = level_names(folder / "levels");
    const auto name = std::ranges::find(names, lower_case(level), lower_case);
    if (name == names.end()) {
      return fail(Code::invalid_argument, "BAD_LEVEL", "there is no level {}{}", in_quotes(level),
                  suggest(level, names));
    }
    path = folder / "levels" / (*name + ".toml");
  }
  Problems problems;
  std::shared_ptr<const world::Level> baked = load_level(path, agents, problems);
  TRY(problems.status("BAD_LEVEL"));
  return baked;
}

Result<session::RunPlan> plan_run(const SessionContent& content, const LevelProvider& levels) {
  session::RunPlan plan = content.run;
  const std::vector<world::AgentSize> agents = session::agent_sizes(content.rules);
  for (session::StagePlan& stage : plan.stages) stage.level = TRY(levels(stage.level_name, agents));
  return session::lay_out(content.rules, std::move(plan));
}

}  // namespace packraid::content
