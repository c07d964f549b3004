#include "content/sessions/script_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <locale>

#include "content/files/files.hpp"
#include "content/files/optional_entry.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::string_view scripts_prefix = "scripts/";
constexpr std::string_view script_ending = ".lua";
constexpr std::size_t max_scripts = 512;
constexpr std::size_t max_script_file_bytes = std::size_t{256} << 10U;
constexpr int max_script_depth = 8;
constexpr std::size_t max_script_folder_entries = 20'000;
constexpr std::size_t max_kept_loads = 256;

std::size_t valid_utf8_bytes(std::string_view text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  std::mbstate_t state{};
  return utf8.length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size());
}

/// With LF line ends, and exactly one after its last word.
std::string with_plain_line_ends(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  std::string converted;
  converted.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) converted += text[i] == '\r' ? '\n' : text[i];
  }
  return converted + '\n';
}

/// The language server's mark of a file that only describes an API, among the comments at its top.
bool is_annotation_file(std::string_view text) {
  for (text = trimmed(text); text.starts_with("--");
       text = trimmed(text.substr(std::min(text.find('\n'), text.size())))) {
    if (text.starts_with("---@meta") || text.starts_with("--- @meta")) return true;
  }
  return false;
}

/// Of all that scripts are checked against while they load.
std::uint64_t hash_of_names(std::span<const std::string> entries, const session::Rules& rules,
                            const session::RunPlan& plan) {
  StateHash hash;
  const auto add_texts = [&](std::span<const std::string> texts) {
    hash.add(texts.size());
    for (const std::string& text : texts) hash.add(std::string_view(text));
  };
  const auto add_names = [&](const auto&... lists) { (add_texts(session::names_in(lists)), ...); };
  const session::Declarations& declared = rules.declared;
  add_texts(entries);
  add_names(declared.buttons, declared.kinds, declared.fields, declared.cues, rules.weapons, rules.enemies,
            plan.named_packs);
  for (const session::FieldDeclaration& field : declared.fields) {
    hash.add(field.type);
    add_texts(field.of);
    add_texts(field.values);
  }
  for (const session::StagePlan& stage : plan.stages) add_names(stage.packs);
  return hash.add(plan.stages.size(), rules.player.movement.has_value()).value();
}

}  // namespace

ScriptFolder::ScriptFolder(const std::filesystem::path& folder, Problems& problems) {
  const int errors_before = problems.error_count();
  const auto scripts = find_optional_entry(folder, "scripts", problems);
  if (!scripts) return;
  search(*scripts, std::string(scripts_prefix), 0, problems);
  if (sources_.size() > max_scripts || entries_seen_ > max_script_folder_entries) {
    problems.error({scripts->string()}, fmt::format("this folder may hold {} scripts, and {} files in all",
                                                    max_scripts, max_script_folder_entries));
  }
  is_sound_ = problems.error_count() == errors_before;
}

ScriptFolder::ScriptFolder(const RuleFiles& files, Problems& problems) {
  const int errors_before = problems.error_count();
  for (const auto& [name, text] : files) {
    if (!name.starts_with(scripts_prefix) || !name.ends_with(script_ending)) continue;
    if (sources_.size() == max_scripts || text.size() > max_script_file_bytes ||
        has_control_character(name)) {
      problems.error({in_quotes(name)}, "no game can have this script: it is past a limit, or misnamed");
      break;
    }
    add(name, name, text, problems);
  }
  is_sound_ = problems.error_count() == errors_before;
}

void ScriptFolder::search(const std::filesystem::path& folder, const std::string& prefix, int depth,
                          Problems& problems) {
  std::error_code error;
  if (const std::filesystem::directory_iterator opened(folder, error); error)
    return problems.error({folder.string()}, "cannot read this folder: " + error.message());
  if (depth > max_script_depth)
    return problems.error({folder.string()},
                          fmt::format("scripts lie at most {} folders deep", max_script_depth));
  for (const std::filesystem::path& entry : entries_of(folder)) {
    if (++entries_seen_ > max_script_folder_entries || sources_.size() > max_scripts) return;
    const std::string name = lower_case(entry.filename().string());
    if (name.starts_with('.') || has_control_character(name)) continue;
    if (std::filesystem::is_directory(entry, error)) {
      search(entry, prefix + name + "/", depth + 1, problems);
    } else if (name.ends_with(script_ending)) {
      problems.note_file(entry.string());
      const Result<std::string> bytes = read_file(entry, max_script_file_bytes);
      if (bytes) add(prefix + name, entry.string(), *bytes, problems);
      if (!bytes) problems.error({entry.string()}, bytes.error().message);
    }
  }
}

void ScriptFolder::add(const std::string& path, const std::string& source, std::string_view bytes,
                       Problems& problems) {
  if (bytes.find('\0') != std::string_view::npos)
    return problems.error({source}, "the file is not UTF-8 (it looks like UTF-16); save it as UTF-8");
  std::string text = with_plain_line_ends(without_byte_order_mark(bytes));
  if (is_annotation_file(text)) return;
  if (const std::size_t valid = valid_utf8_bytes(text); valid < text.size()) {
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, valid), '\n');
    return problems.error({source, static_cast<int>(line)}, "this line is not UTF-8; save the file as UTF-8");
  }
  const auto [first, is_new] = sources_.emplace(path, source);
  if (!is_new) return report_same_name(first->second, source, problems);
  files_.emplace(path, std::move(text));
}

std::string ScriptFolder::source_of(const std::string& path) const {
  const auto found = sources_.find(path);
  return found == sources_.end() ? path : found->second;
}

Problem ScriptFolder::locate(const scripting::ScriptProblem& problem) const {
  return {problem.is_error ? Severity::error : Severity::warning,
          {source_of(problem.file), problem.line},
          problem.message.substr(0, problem.message.find('\n'))};  // A problem is one line.
}

std::optional<std::string> ScriptFolder::fault_of_entry(const std::string& path) const {
  if (!is_sound_ || files_.contains(path)) return std::nullopt;
  const auto name_of_script = [](const std::string& known) {
    return known.substr(scripts_prefix.size(), known.size() - scripts_prefix.size() - script_ending.size());
  };
  std::vector<std::string> names;
  names.reserve(files_.size());
  for (const auto& [known, text] : files_) names.push_back(name_of_script(known));
  return fmt::format("the game has no {}{}", in_quotes(path), suggest(name_of_script(path), names));
}

scripting::LoadedScripts ScriptFolder::load(std::span<const std::string> entries, const session::Rules& rules,
                                            const session::RunPlan& plan) const {
  const std::uint64_t key = hash_of_names(entries, rules, plan);
  const std::lock_guard lock(mutex_);
  if (const auto known = loaded_.find(key); known != loaded_.end()) return known->second;
  if (loaded_.size() == max_kept_loads) loaded_.clear();
  return loaded_[key] = scripting::load_scripts(entries, files_, rules, plan);
}

std::string script_path(std::string_view written) {
  std::string name = lower_case(trimmed(written));
  if (name.ends_with(script_ending)) name.resize(name.size() - script_ending.size());
  std::ranges::replace_if(name, [](char c) { return c == '.' || c == '\\'; }, '/');
  if (name.starts_with(scripts_prefix)) name.erase(0, scripts_prefix.size());
  return fmt::format("{}{}{}", scripts_prefix, name, script_ending);
}

}  // namespace packraid::content
