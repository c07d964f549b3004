#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "scripting/api/lua_rules.hpp"
#include "scripting/api/name_check.hpp"
#include "scripting/scripts.hpp"
#include "sim/core/try.hpp"

namespace packraid::scripting {
namespace {

class LuaRulesFactory final : public session::GameRulesFactory {
 public:
  LuaRulesFactory(std::span<const std::string> entries, Modules modules)
      : entries_(entries.begin(), entries.end()), modules_(std::make_shared<Modules>(std::move(modules))) {}

  Result<std::unique_ptr<session::GameRules>> start(const session::Rules& rules, const session::RunPlan& plan,
                                                    std::uint64_t seed) const override {
    auto started = std::make_unique<api::LuaRules>(rules, plan, modules_, seed);
    TRY(started->load(entries_));
    return std::unique_ptr<session::GameRules>(std::move(started));
  }

 private:
  std::vector<std::string> entries_;
  std::shared_ptr<const Modules> modules_;
};

/// From `path:line: what`, with no traceback. If it names none of `paths`, it is put in `otherwise`.
ScriptProblem problem_of(const Error& error, std::span<const std::string> paths,
                         const std::string& otherwise) {
  std::string_view what = std::string_view(error.message).substr(0, error.message.find('\n'));
  ScriptProblem problem{.file = otherwise};
  const std::string_view path = what.substr(0, what.find(':'));
  if (std::ranges::count(paths, path) > 0 && path != what) {
    problem.file = path;
    what.remove_prefix(path.size() + 1);
    const char* after = std::from_chars(what.data(), what.data() + what.size(), problem.line).ptr;
    what.remove_prefix(std::min(what.find_first_not_of(": ", after - what.data()), what.size()));
  }
  problem.message = what;
  return problem;
}

/// A file with a syntax error matters only if it is used, so one that fails at once takes its place.
Modules compile_all(const ScriptFiles& files, std::vector<ScriptProblem>& syntax_errors) {
  Modules modules;
  for (const auto& [path, text] : files) {
    Result<Chunk> chunk = Chunk::compile(path, text);
    if (!chunk) {
      syntax_errors.push_back(problem_of(chunk.error(), {&path, 1}, path));
      chunk = Chunk::compile(path, "error()");
    }
    if (chunk) modules.emplace(path, *std::move(chunk));
  }
  return modules;
}

/// A field cannot be reached if the API has a member of its name.
void check_field_names(const session::Declarations& declared, const std::string& file,
                       std::vector<ScriptProblem>& problems) {
  for (const session::FieldDeclaration& field : declared.fields) {
    for (const std::string& owner : field.of) {
      if (std::ranges::count(api::table().member_names(api::class_of_owner(owner)), field.name) == 0)
        continue;
      problems.push_back(
          {.file = file,
           .message = fmt::format("[fields.{0}] needs another name: scripts already have {1}.{0}", field.name,
                                  owner)});
    }
  }
}

}  // namespace

LoadedScripts load_scripts(std::span<const std::string> entries, const ScriptFiles& files,
                           const session::Rules& rules, const session::RunPlan& plan) {
  LoadedScripts loaded;
  if (entries.empty()) return loaded;
  const auto modules = std::make_shared<Modules>(compile_all(files, loaded.problems));
  api::LuaRules trial(rules, plan, modules, 0);
  const Status ran = trial.load(entries);

  loaded.used = trial.modules_used();
  loaded.used.insert(loaded.used.end(), entries.begin(), entries.end());
  std::ranges::sort(loaded.used);
  loaded.used.erase(std::unique(loaded.used.begin(), loaded.used.end()), loaded.used.end());
  const auto is_unused = [&](const std::string& path) {
    return !std::ranges::binary_search(loaded.used, path);
  };
  std::erase_if(loaded.problems, [&](const ScriptProblem& problem) { return is_unused(problem.file); });
  if (!loaded.problems.empty()) return loaded;
  if (!ran) {
    loaded.problems.push_back(problem_of(ran.error(), loaded.used, entries.front()));
    return loaded;
  }

  // A run can then require nothing that the content's hash leaves out.
  Modules used = *modules;
  std::erase_if(used, [&](const auto& module) { return is_unused(module.first); });
  loaded.problems = api::check_names(used, files, rules, plan);
  check_field_names(rules.declared, entries.front(), loaded.problems);
  if (std::ranges::none_of(loaded.problems, &ScriptProblem::is_error)) {
    loaded.rules = std::make_shared<LuaRulesFactory>(entries, std::move(used));
  }
  return loaded;
}

std::vector<ScriptProblem> check_syntax(const std::string& path, const std::string& text) {
  std::vector<ScriptProblem> problems;
  compile_all({{path, text}}, problems);
  return problems;
}

}  // namespace packraid::scripting
