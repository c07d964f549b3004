#include "scripting/api/name_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "scripting/api/bindings.hpp"
#include "scripting/api/mentions.hpp"
#include "scripting/api/vocabulary.hpp"
#include "sim/core/text.hpp"

namespace packraid::scripting::api {
namespace {

/// Each error costs a search for a suggestion.
constexpr std::size_t max_problems_in_a_file = 100;

/// "a" and "b.c" for "a.b.c".
std::pair<std::string, std::string> split_chain(const std::string& chain) {
  const std::size_t dot = chain.find('.');
  return {chain.substr(0, dot), dot == std::string::npos ? "" : chain.substr(dot + 1)};
}

/// An error stops a server, so it is only for what cannot be right. What may be the script's own is a
/// warning.
class FileCheck {
 public:
  FileCheck(const Vocabulary& known, const std::string& path, std::string_view text, const Names& names)
      : known_(known), path_(path), text_(text), names_(names) {}

  std::vector<ScriptProblem> check() {
    const auto each = [&](const std::vector<NameUse>& uses, void (FileCheck::*check_one)(const NameUse&)) {
      for (const NameUse& use : uses) {
        if (problems_.size() < max_problems_in_a_file) (this->*check_one)(use);
      }
    };
    each(names_.globals_read, &FileCheck::check_global);
    each(names_.globals_written, &FileCheck::check_written_global);
    each(names_.chains_written, &FileCheck::check_written_chain);
    each(names_.chains_read, &FileCheck::check_chain);
    each(names_.fields_read, &FileCheck::check_member);
    each(names_.fields_read, &FileCheck::check_call_with_dot);
    each(names_.methods_called, &FileCheck::check_method);
    each(names_.fields_written, &FileCheck::check_written_member);
    each(names_.strings, &FileCheck::check_string);
    std::ranges::stable_sort(problems_, {}, &ScriptProblem::line);
    return std::move(problems_);
  }

 private:
  /// Once for a name on a line.
  void report(const NameUse& use, std::string message, bool is_error = true) {
    if (reported_.emplace(use.line, use.name).second) {
      problems_.push_back({is_error, path_, use.line, std::move(message)});
    }
  }

  void check_global(const NameUse& use) {
    if (known_.globals.contains(use.name) || known_.own_globals.contains(use.name)) return;
    if (known_.reaches_globals_by_key && known_.may_be_own(use.name)) return;
    if (const auto why = why_unavailable(use.name)) {
      return report(use, *why, !is_mentioned(use.name, use.line, &Mention::is_fallback));
    }
    std::vector<std::string> names(known_.own_globals.begin(), known_.own_globals.end());
    names.insert(names.end(), known_.globals.begin(), known_.globals.end());
    const std::string hint = suggest(use.name, names);
    report(use,
           fmt::format("unknown global {}{}", in_quotes(use.name),
                       hint.ends_with('?') ? hint : "; a local must be declared above the line that uses it"),
           !known_.reaches_globals_by_key || !known_.may_be_composed(use.name));
  }

  void check_written_global(const NameUse& use) {
    if (!known_.api_globals.contains(use.name)) return;
    // A function may be replaced by one that wraps it.
    report(use, fmt::format("this replaces the API's {} for every script; use another name", use.name),
           known_.libraries.contains(use.name));
  }

  void check_written_chain(const NameUse& use) {
    const auto [root, rest] = split_chain(use.name);
    const auto [member, further] = split_chain(rest);
    for (const ClassId id : {ClassId::on, ClassId::game}) {
      if (root == table()[id].variable) report({member, use.line}, why_not_assignable(table()[id], member));
    }
    if (known_.api_globals.contains(root)) check_library_member(root, {member, use.line});
  }

  void check_chain(const NameUse& use) {
    auto [root, rest] = split_chain(use.name);
    if (root == "_G") return;
    if (known_.libraries.contains(root)) {
      auto [member, further] = split_chain(rest);
      check_library_member(root, {member, use.line});
      check_literals(use);
      rest = std::move(further);
    }
    while (!rest.empty()) {
      auto [member, further] = split_chain(rest);
      check_member({member, use.line});
      rest = std::move(further);
    }
  }

  void check_library_member(const std::string& root, const NameUse& use) {
    const auto library = known_.libraries.find(root);
    if (library == known_.libraries.end() || std::ranges::count(library->second, use.name) > 0) return;
    if (root == "on") return report(use, unknown_name("hook", use.name, library->second));
    // Lua's own libraries are plain tables, to which a script can add.
    const bool is_certain = known_.api_globals.contains(root) || !known_.may_be_own(use.name);
    report(use,
           why_unavailable(root + "." + use.name)
               .value_or(fmt::format("{} has no {}{}", root, in_quotes(use.name),
                                     suggest(use.name, library->second))),
           is_certain);
  }

  /// It may be an option that no caller gives, in a table of the script's own.
  void check_member(const NameUse& use) { check_member_name(use, false); }

  void check_member_name(const NameUse& use, bool fails_if_missing) {
    if (known_.members.contains(use.name) || known_.may_be_own(use.name)) return;
    const std::optional<std::string> meant = one_typo_from(use.name, known_.members);
    const std::optional<std::string> hint = meant ? meant : one_typo_from(use.name, known_.own_members);
    report(use,
           fmt::format("{} is not in the API, is no declared field, and no script sets it{}",
                       in_quotes(use.name), hint ? fmt::format("; did you mean {}?", in_quotes(*hint)) : ""),
           fails_if_missing && meant && !known_.may_be_composed(use.name));
  }

  void check_call_with_dot(const NameUse& use) {
    if (!known_.methods.contains(use.name) || known_.may_be_own(use.name) ||
        known_.of_aliased_libraries.contains(use.name)) {
      return;
    }
    if (is_mentioned("." + use.name, use.line, &Mention::is_called_without_self)) {
      report(use, fmt::format("call it with a colon, not a dot: :{}(...)", use.name), false);
    }
  }

  void check_method(const NameUse& use) {
    for (const ClassId id : {ClassId::on, ClassId::game}) {
      const std::string_view library = table()[id].variable;
      const bool is_its = std::ranges::count(known_.libraries.at(std::string(library)), use.name) > 0;
      if (!is_its || known_.own_members.contains(use.name)) continue;
      if (!text_.mentions(fmt::format("{}:{}", library, use.name), use.line).empty() &&
          std::ranges::count(names_.globals_read, NameUse{std::string(library), use.line}) > 0) {
        report(use, fmt::format("call it with a dot, not a colon: {}.{}(...)", library, use.name));
      }
    }
    check_member_name(use, !known_.read_as_values.contains(use.name));
    if (!known_.own_members.contains(use.name)) check_literals({":" + use.name, use.line});
  }

  void check_written_member(const NameUse& use) {
    if (known_.read_only.contains(use.name) &&
        is_mentioned("." + use.name, use.line, &Mention::is_assigned_on_handle)) {
      return report(use, fmt::format("{} is read-only, and setting it ends the session", in_quotes(use.name)),
                    false);
    }
    if (known_.members.contains(use.name) || known_.read.contains(use.name) ||
        known_.words.contains(use.name)) {
      return;
    }
    // What is set and never read is most likely meant for the API.
    if (const auto meant = one_typo_from(use.name, known_.settable)) {
      report(use,
             fmt::format(
                 "{} is set, but nothing reads it; did you mean {}? On an entity or in the API's options, it "
                 "ends the session",
                 in_quotes(use.name), in_quotes(*meant)),
             false);
    }
    check_string(use);  // As in `members = {name = 2}`.
  }

  void check_string(const NameUse& use) {
    constexpr std::size_t min_letters = 5;
    const std::string& text = use.name;
    if (text.size() < min_letters ||
        text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos ||
        known_.words.contains(text) || known_.members.contains(text) ||
        known_.read_as_values.contains(text)) {
      return;
    }
    // Elsewhere it may be any word: "never" is one letter from "lever".
    const auto line_has = [&](std::string_view word) { return !text_.mentions(word, use.line).empty(); };
    if (std::ranges::none_of(std::array{"members", "type", ".type", "kind", ".kind"}, line_has)) return;
    // One that only adds to the name is a plural, or the start of a longer one.
    if (const auto meant = one_typo_from(text, known_.kinds_and_types); meant && !text.starts_with(*meant)) {
      report(use,
             fmt::format("{} is no enemy type or kind; did you mean {}?", in_quotes(text), in_quotes(*meant)),
             false);
    }
  }

  /// Bytecode says which function a line calls. Only the text says which string is its first argument.
  void check_literals(const NameUse& callee) {
    const auto takes = known_.first_argument.find(callee.name);
    if (takes == known_.first_argument.end()) return;
    const auto& [noun, names] = takes->second;
    for (const Mention& call : text_.mentions(callee.name, callee.line)) {
      const std::optional<std::string_view> literal = call.first_literal();
      if (!literal || !known_.strings.contains(std::string(*literal))) continue;
      if (std::ranges::count(names, *literal) > 0) continue;
      report({std::string(*literal), callee.line}, unknown_name(noun, *literal, names));
    }
  }

  bool is_mentioned(std::string_view words, int line, bool (Mention::*in_this_way)() const) const {
    return std::ranges::any_of(text_.mentions(words, line), in_this_way);
  }

  const Vocabulary& known_;
  const std::string& path_;
  ScriptText text_;
  const Names& names_;
  std::set<std::pair<int, std::string>> reported_;
  std::vector<ScriptProblem> problems_;
};

}  // namespace

std::vector<ScriptProblem> check_names(const Modules& used, const ScriptFiles& files,
                                       const session::Rules& rules, const session::RunPlan& plan) {
  std::vector<ScriptProblem> problems;
  std::map<std::string, Names> names;
  Vocabulary known(rules, plan);
  for (const auto& [path, chunk] : used) {
    Result<Names> found = names_in(chunk);
    if (!found) return {{.is_error = false, .file = path, .message = found.error().message}};
    known.learn(names[path] = *std::move(found), files.at(path));
  }
  for (const auto& [path, its_names] : names) {
    const std::vector<ScriptProblem> found = FileCheck(known, path, files.at(path), its_names).check();
    problems.insert(problems.end(), found.begin(), found.end());
  }
  return problems;
}

}  // namespace packraid::scripting::api
