#include "cli/check_scripts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <iterator>

#include "content/files/files.hpp"
#include "content/sessions/encounters.hpp"
#include "content/sessions/run_scripts.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

constexpr Ticks trial_length = std::chrono::seconds(5);
constexpr std::uint64_t trial_seed = 1;
constexpr std::size_t max_searched_bytes = std::size_t{16} << 20U;

Status play_idly(session::Session& played, std::span<const content::LoadoutOption> loadouts) {
  for (int seat = 0; seat < played.rules().seats; ++seat) {
    TRY(played.join(Seat{static_cast<std::uint8_t>(seat)}, ParticipantId{seat + 1U},
                    equip(loadouts[seat % loadouts.size()], {}, played.rules())));
  }
  while (played.now() < trial_length) {
    played.tick();
    TRY(played.check_invariants());
  }
  return {};
}

/// A script's fault reads "tick 3: scripts/main.lua:12: what", and then has lines of traceback.
content::Problem problem_of_fault(std::string_view fault, const content::RunScripts& scripts) {
  content::Place place = scripts.place;
  fault = fault.substr(0, fault.find('\n'));
  const auto skip_prefix = [&] { fault.remove_prefix(std::min(fault.find(": "), fault.size() - 2) + 2); };
  if (fault.starts_with("tick ")) skip_prefix();
  for (const std::string& path : scripts.used) {
    if (!fault.starts_with(path + ":")) continue;
    place = {scripts.folder->source_of(path)};
    std::from_chars(fault.data() + path.size() + 1, fault.data() + fault.size(), place.line);
    skip_prefix();
    break;
  }
  return {content::Severity::error, place, fmt::format("a trial run fails: {}", fault)};
}

/// Scripts are named in any letter case, with dots or slashes.
std::string in_one_spelling(std::string text) {
  for (char& letter : text) {
    letter = letter == '.' || letter == '\\'
                 ? '/'
                 : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

std::string text_that_names_scripts(const std::filesystem::path& folder,
                                    const content::ScriptFolder& scripts) {
  std::string all;
  for (const auto& [path, text] : scripts.files()) all += text;
  std::vector<std::filesystem::path> files = content::toml_files_in(folder / "sessions");
  std::ranges::copy(content::toml_files_in(folder / "missions"), std::back_inserter(files));
  for (const auto& [name, file] : content::encounter_files(folder)) files.push_back(file);
  for (const std::filesystem::path& file : files)
    if (const auto text = content::read_file(file, max_searched_bytes)) all += *text;
  return in_one_spelling(std::move(all));
}

/// Whether a string has the script's name, or ends with its folder's as in `require("a." .. name)`.
bool is_named_in(std::string_view sources, const std::string& path) {
  const std::filesystem::path name =
      std::filesystem::path(path).lexically_relative("scripts").replace_extension();
  const std::string folder = name.parent_path().string();
  const auto has = [&](const std::string& text) {
    return sources.find(in_one_spelling(text)) != std::string_view::npos;
  };
  return has(name.string()) || (!folder.empty() && (has(folder + "/\"") || has(folder + "/'")));
}

}  // namespace

void check_unused_scripts(const std::filesystem::path& folder, const content::ScriptFolder& scripts,
                          const std::set<std::string>& used, content::Problems& problems) {
  // An error may have kept a mission or a script from loading, and `used` then lacks what that names.
  const bool is_whole = problems.error_count() == 0;
  const std::string sources = is_whole ? "" : text_that_names_scripts(folder, scripts);
  for (const auto& [path, text] : scripts.files()) {
    if (used.contains(path)) continue;
    for (const scripting::ScriptProblem& problem : scripting::check_syntax(path, text))
      add_script_problem(scripts.locate(problem), {}, problems);
    if (is_whole || !is_named_in(sources, path)) {
      problems.warn({scripts.source_of(path)},
                    "this script is never used: no `run.scripts` names it, and none of those requires it");
    }
  }
}

void try_scripts(const content::Game& game, const content::SessionContent& content,
                 std::span<const content::LoadoutOption> loadouts, std::string_view context,
                 content::Problems& problems) {
  session::Session trial = game.start(trial_seed);
  const Status played = play_idly(trial, loadouts);
  if (played) return;
  add_script_problem(problem_of_fault(played.error().message, content.scripts),
                     fmt::format("at tick {} {}", trial.now().count(), context), problems);
}

}  // namespace packraid::cli
