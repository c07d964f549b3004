#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/session/plan.hpp"
#include "sim/session/rules.hpp"

// A mission's Lua scripts, as content meets them. Nothing here names Lua.
namespace packraid::scripting {

/// The text of each script by its path in the game's folder: "scripts/common/timers.lua". Paths are lower
/// case, and texts have LF line ends and no byte order mark.
using ScriptFiles = std::map<std::string, std::string>;

struct ScriptProblem {
  bool is_error = true;  ///< Else a warning.
  std::string file;      ///< One of `ScriptFiles`.
  int line = 0;          ///< From 1, or 0 for the whole file.
  std::string message;
};

struct LoadedScripts {
  std::shared_ptr<const session::GameRulesFactory> rules;  ///< Null if there is an error.
  std::vector<std::string> used;                           ///< The entries and all that they require, sorted.
  std::vector<ScriptProblem> problems;
};

/// Compiles the entries, which are among `files`, runs their top level once, and checks every name that they
/// use against the API and what `rules` declares. The plan's stages need no levels. Thread-safe.
LoadedScripts load_scripts(std::span<const std::string> entries, const ScriptFiles& files,
                           const session::Rules& rules, const session::RunPlan& plan);

/// Syntax errors alone, for a file that no mission uses.
std::vector<ScriptProblem> check_syntax(const std::string& path, const std::string& text);

/// Annotations of the API for the Lua language server. With `declared`, they have its fields too.
std::string lua_annotations(const session::Declarations& declared = {});
/// The same API as a page of Markdown.
std::string lua_reference();

}  // namespace packraid::scripting
