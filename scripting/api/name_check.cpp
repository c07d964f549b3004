#include "scripting/api/name_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "scripting/api/bindings.hpp"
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

/// The "x" of `("x", ...` or ` "x"`, if the string is the whole argument.
std::optional<std::string_view> first_literal(std::string_view rest) {
  rest = trimmed(rest);
  const bool in_parentheses = rest.starts_with('(');
  if (in_parentheses) rest = trimmed(rest.substr(1));
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return std::nullopt;
  const std::size_t end = rest.find(rest.front(), 1);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view after = trimmed(rest.substr(end + 1));
  if (in_parentheses && !after.starts_with(',') && !after.starts_with(')')) return std::nullopt;
  return rest.substr(1, end - 1);
}

class FileCheck {
 public:
  FileCheck(const Vocabulary& known, const std::string& path, std::string_view text)
      : known_(known), path_(path), text_(text) {
    for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
      line_starts_.push_back(at + 1);
    }
  }

  std::vector<ScriptProblem> check(const Names& names) {
    const auto each = [&](const std::vector<NameUse>& uses, void (FileCheck::*check_one)(const NameUse&)) {
      for (const NameUse& use : uses) {
        if (problems_.size() < max_problems_in_a_file) (this->*check_one)(use);
      }
    };
    each(names.globals_read, &FileCheck::check_global);
    each(names.globals_written, &FileCheck::check_written_global);
    each(names.chains_written, &FileCheck::check_written_chain);
    each(names.chains_read, &FileCheck::check_chain);
    each(names.fields_read, &FileCheck::check_member);
    each(names.methods_called, &FileCheck::check_method);
    each(names.fields_written, &FileCheck::check_written_member);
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
    if (const auto why = why_unavailable(use.name)) return report(use, *why);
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
    report(use, fmt::format("this replaces the API's {} for every script; use another name", use.name));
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
    report(use, why_unavailable(root + "." + use.name)
                    .value_or(fmt::format("{} has no {}{}", root, in_quotes(use.name),
                                          suggest(use.name, library->second))));
  }

  void check_member(const NameUse& use) {
    if (known_.members.contains(use.name) || known_.may_be_own(use.name)) return;
    const std::optional<std::string> meant = one_typo_from(use.name, known_.members);
    const std::optional<std::string> hint = meant ? meant : one_typo_from(use.name, known_.own_members);
    report(use,
           fmt::format("{} is not in the API, is no declared field, and no script sets it{}",
                       in_quotes(use.name), hint ? fmt::format("; did you mean {}?", in_quotes(*hint)) : ""),
           meant && !known_.may_be_composed(use.name));
  }

  void check_method(const NameUse& use) {
    for (const ClassId id : {ClassId::on, ClassId::game}) {
      const std::string_view library = table()[id].variable;
      const bool is_its = std::ranges::count(known_.libraries.at(std::string(library)), use.name) > 0;
      if (!is_its || known_.own_members.contains(use.name)) continue;
      if (!after_each(fmt::format("{}:{}", library, use.name), use.line).empty()) {
        report(use, fmt::format("call it with a dot, not a colon: {}.{}(...)", library, use.name));
      }
    }
    check_member(use);
    if (!known_.own_members.contains(use.name)) check_literals({":" + use.name, use.line});
  }

  /// What is set and never read is most likely meant for the API.
  void check_written_member(const NameUse& use) {
    if (known_.members.contains(use.name) || known_.read.contains(use.name) ||
        known_.words.contains(use.name)) {
      return;
    }
    if (const auto meant = one_typo_from(use.name, known_.settable)) {
      report(use,
             fmt::format("{} is set, but nothing reads it; did you mean {}?", in_quotes(use.name),
                         in_quotes(*meant)),
             false);
    }
  }

  /// Bytecode says which function a line calls. Only the text says which string is its first argument.
  void check_literals(const NameUse& callee) {
    const auto takes = known_.first_argument.find(callee.name);
    if (takes == known_.first_argument.end()) return;
    const auto& [noun, names] = takes->second;
    for (const std::string_view rest : after_each(callee.name, callee.line)) {
      const std::optional<std::string_view> literal = first_literal(rest);
      if (!literal || !known_.strings.contains(std::string(*literal))) continue;
      if (std::ranges::count(names, *literal) > 0) continue;
      report({std::string(*literal), callee.line}, unknown_name(noun, *literal, names));
    }
  }

  /// The rest of the file after each place at which a line has these words, before any comment.
  std::vector<std::string_view> after_each(std::string_view words, int line) const {
    std::vector<std::string_view> found;
    if (line < 1 || line > std::ssize(line_starts_)) return found;
    const std::string_view rest = text_.substr(line_starts_[static_cast<std::size_t>(line) - 1]);
    std::string_view code = rest.substr(0, rest.find('\n'));
    code = code.substr(0, code.find("--"));
    for (std::size_t at = code.find(words); at != std::string_view::npos; at = code.find(words, at + 1)) {
      found.push_back(rest.substr(at + words.size()));
    }
    return found;
  }

  const Vocabulary& known_;
  const std::string& path_;
  std::string_view text_;
  std::vector<std::size_t> line_starts_{0};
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
    known.learn(names[path] = *std::move(found));
  }
  for (const auto& [path, its_names] : names) {
    const std::vector<ScriptProblem> found = FileCheck(known, path, files.at(path)).check(its_names);
    problems.insert(problems.end(), found.begin(), found.end());
  }
  return problems;
}

}  // namespace packraid::scripting::api
