#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "content/sessions/load.hpp"
#include "scripting/scripts.hpp"

namespace packraid::content {

/// The scripts of a game as they were when its content was read. Thread-safe.
class ScriptFolder {
 public:
  /// From `folder`/scripts, which need not exist.
  ScriptFolder(const std::filesystem::path& folder, Problems& problems);
  /// From those of a recording's files that are scripts.
  ScriptFolder(const RuleFiles& files, Problems& problems);

  /// False if reading it gave an error.
  bool is_sound() const { return is_sound_; }
  const scripting::ScriptFiles& files() const { return files_; }
  /// Where one of those is on the disk, as the user spelt it. Any other path is returned as it is.
  std::string source_of(const std::string& path) const;
  Problem locate(const scripting::ScriptProblem& problem) const;
  /// Why `run.scripts` cannot name this path.
  std::optional<std::string> fault_of_entry(const std::string& path) const;
  /// `scripting::load_scripts`, once for all runs that differ only in their numbers, as difficulties do.
  scripting::LoadedScripts load(std::span<const std::string> entries, const session::Rules& rules,
                                const session::RunPlan& plan) const;

 private:
  void search(const std::filesystem::path& folder, const std::string& prefix, int depth, Problems& problems);
  void add(const std::string& path, const std::string& source, std::string_view bytes, Problems& problems);

  scripting::ScriptFiles files_;
  std::map<std::string, std::string> sources_;
  std::size_t entries_seen_ = 0;
  bool is_sound_ = true;
  mutable std::mutex mutex_;
  mutable std::map<std::uint64_t, scripting::LoadedScripts> loaded_;
};

/// "scripts/a/b.lua" for "a/b", "A.b", "a\b.lua" and the like.
std::string script_path(std::string_view written);

}  // namespace packraid::content
