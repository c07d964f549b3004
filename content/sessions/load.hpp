#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "content/files/problems.hpp"
#include "content/files/toml.hpp"
#include "sim/session/plan.hpp"
#include "sim/session/rules.hpp"

namespace packraid::content {

/// Rules and a run as they are written: the run has no levels yet.
struct SessionContent {
  session::Rules rules;
  std::map<std::string, session::PackPlan> packs;  ///< The `[packs.NAME]` that stages can use.
  session::RunPlan run;
  std::uint64_t hash = 0;  ///< Of the values in the content folder's files. Levels have hashes of their own.
};

/// Reads `folder`/sessions/*.toml. The result is of no use if that added errors to `problems`.
SessionContent load_session_content(const std::filesystem::path& folder, Problems& problems);

/// `base` with a custom setup on top, in the same keys as the content. Stages, if it has any, replace the
/// run. The caller reports unknown keys.
SessionContent read_setup(const Table& setup, SessionContent base);

/// The same from TOML text, for which `name` stands in errors. Fails with BAD_SETUP.
Result<SessionContent> parse_setup(std::string_view text, const std::string& name, SessionContent base);

/// Gives the level that a stage names, baked for exactly these sizes, in this order.
using LevelProvider = std::function<Result<std::shared_ptr<const world::Level>>(
    const std::string& level, std::span<const world::AgentSize> agents)>;

/// Bakes `folder`/levels/NAME.toml or, if `level` has a dot or a slash in it, the file at that path. Fails
/// with BAD_LEVEL.
Result<std::shared_ptr<const world::Level>> bake_stage_level(const std::filesystem::path& folder,
                                                             const std::string& level,
                                                             std::span<const world::AgentSize> agents);

/// The content's run with its levels, laid out for `Session(content.rules, plan, seed)`.
Result<session::RunPlan> plan_run(const SessionContent& content, const LevelProvider& levels);

}  // namespace packraid::content
