#include "scripting/api/mentions.hpp"

#include <algorithm>
#include <cctype>

#include "sim/core/text.hpp"

namespace packraid::scripting::api {
namespace {

/// How far back a variable's origin is looked for.
constexpr std::size_t max_bytes_to_origin = 2000;

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_in_name)};
}

/// With what it is a member of: "a.b" for "x = a.b".
std::string_view trailing_name(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && (is_in_name(text[start - 1]) || text[start - 1] == '.')) --start;
  return text.substr(start);
}

/// What follows `sign`, if the text starts with it. Spaces do not count.
std::optional<std::string_view> past(std::string_view sign, std::string_view text) {
  text = trimmed(text);
  if (!text.starts_with(sign)) return std::nullopt;
  return trimmed(text.substr(sign.size()));
}

bool is_whole(std::string_view words, const Mention& mention) {
  const bool continues_a_name = is_in_name(words.front()) && !mention.before.empty() &&
                                (is_in_name(mention.before.back()) ||
                                 (mention.before.ends_with('.') && !mention.before.ends_with("..")));
  return !continues_a_name && leading_name(mention.after).empty();
}

bool binds_a_handle(const Mention& variable) {
  const std::string_view line = trimmed(variable.before.substr(variable.before.rfind('\n') + 1));
  if (line.starts_with("on.") && line.ends_with("function("))
    return line.find("function") == line.rfind("function");
  const std::string_view value = past("=", variable.after).value_or("");
  const std::string_view first_line = trimmed(value.substr(0, value.find('\n')));
  return line == "local" && first_line.starts_with("game.spawn(") && first_line.ends_with(')');
}

}  // namespace

std::optional<std::string_view> Mention::first_literal() const {
  const std::optional<std::string_view> arguments = past("(", after);
  const std::string_view rest = arguments.value_or(trimmed(after));
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return std::nullopt;
  const std::size_t end = rest.find(rest.front(), 1);
  if (end == std::string_view::npos) return std::nullopt;
  if (arguments && !past(",", rest.substr(end + 1)) && !past(")", rest.substr(end + 1))) return std::nullopt;
  return rest.substr(1, end - 1);
}

bool Mention::is_fallback() const {
  return trailing_name(trimmed(before)) == "or" && trimmed(after).find_first_of(".:([{\"'") != 0;
}

bool Mention::is_called_without_self() const {
  const std::string_view object = trailing_name(before);
  const std::optional<std::string_view> arguments = past("(", after);
  if (object.empty() || !arguments) return false;
  const std::optional<std::string_view> rest = past(object, *arguments);
  return !rest || rest->find_first_of(",)") != 0;
}

bool Mention::is_assigned_on_handle() const {
  const std::string_view object = trailing_name(before);
  if (object.empty() || !past("=", after) || past("==", after)) return false;
  for (std::size_t end = before.size() - object.size(); end > 0 && before.size() - end < max_bytes_to_origin;
       --end) {
    if (!before.substr(0, end).ends_with(object)) continue;
    const Mention earlier{before.substr(0, end - object.size()), before.substr(end)};
    if (is_whole(object, earlier) && earlier.after.find_first_of(".:") != 0) return binds_a_handle(earlier);
  }
  return false;
}

ScriptText::ScriptText(std::string_view text) : text_(text) {
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
    line_starts_.push_back(at + 1);
  }
}

std::vector<Mention> ScriptText::mentions(std::string_view words, int line) const {
  std::vector<Mention> found;
  if (words.empty() || line < 1 || line > std::ssize(line_starts_)) return found;
  const std::size_t start = line_starts_[static_cast<std::size_t>(line) - 1];
  std::string_view code = text_.substr(start, text_.find('\n', start) - start);
  code = code.substr(0, code.find("--"));
  for (std::size_t at = code.find(words); at != std::string_view::npos; at = code.find(words, at + 1)) {
    const Mention mention{text_.substr(0, start + at), text_.substr(start + at + words.size())};
    if (is_whole(words, mention)) found.push_back(mention);
  }
  return found;
}

}  // namespace packraid::scripting::api
