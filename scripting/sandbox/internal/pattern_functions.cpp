// string.find, match, gmatch and gsub.
#include <fmt/format.h>

#include <algorithm>

#include "scripting/sandbox/internal/libraries.hpp"
#include "scripting/sandbox/internal/pattern.hpp"

namespace packraid::scripting {
namespace {

/// A pattern, and its last match in a subject.
class PatternSearch {
 public:
  PatternSearch(lua_State* lua, std::string_view subject, std::string_view pattern, bool may_anchor)
      : lua_(lua),
        subject_(subject),
        is_anchored_(may_anchor && pattern.starts_with('^')),
        pattern_(SandboxState::of(lua), pattern.substr(is_anchored_ ? 1 : 0)) {}

  /// Finds the first match from `from` on. None may end at `last_end`, where the one before it did.
  bool find(std::size_t from, std::optional<std::size_t> last_end = std::nullopt) {
    for (begin_ = from; begin_ <= subject_.size(); ++begin_) {
      const std::optional<std::size_t> end = pattern_.match(subject_, begin_);
      if (end && end != last_end) {
        end_ = *end;
        return true;
      }
      if (is_anchored_) break;
    }
    return false;
  }

  bool is_anchored() const { return is_anchored_; }
  bool has_captures() const { return pattern_.capture_count() > 0; }
  std::size_t begin() const { return begin_; }
  std::size_t end() const { return end_; }
  std::string_view matched() const { return subject_.substr(begin_, end_ - begin_); }

  /// A pattern with no captures has the whole match as its first.
  void push_capture(std::size_t index) const {
    if (index >= value_count()) {
      SandboxState::of(lua_).raise(fmt::format("invalid capture index %{} in replacement string", index + 1));
    }
    const Pattern::Capture capture =
        has_captures() ? pattern_.capture(index) : Pattern::Capture{begin_, end_};
    if (capture.is_position) {
      lua_pushinteger(lua_, static_cast<lua_Integer>(capture.begin) + 1);
    } else {
      push_string(lua_, subject_.substr(capture.begin, capture.end - capture.begin));
    }
  }

  int push_captures() const {
    const int count = static_cast<int>(value_count());
    luaL_checkstack(lua_, count + 2, "too many captures");
    for (std::size_t i = 0; i < value_count(); ++i) push_capture(i);
    return count;
  }

 private:
  std::size_t value_count() const { return std::max<std::size_t>(pattern_.capture_count(), 1); }

  lua_State* lua_;
  std::string_view subject_;
  bool is_anchored_;
  Pattern pattern_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

/// The third argument as an offset, which is past the subject's end if nothing can match.
std::size_t search_start(lua_State* lua, std::string_view subject) {
  const lua_Integer size = std::ssize(subject);
  const lua_Integer position = std::clamp(luaL_optinteger(lua, 3, 1), -size - 1, size + 2);
  return static_cast<std::size_t>(std::max<lua_Integer>(position < 0 ? size + position : position - 1, 0));
}

int push_no_match(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
}

int push_span(lua_State* lua, std::size_t begin, std::size_t end) {
  lua_pushinteger(lua, static_cast<lua_Integer>(begin) + 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(end));
  return 2;
}

int find_plain_text(lua_State* lua, std::string_view subject, std::string_view text, std::size_t from) {
  const std::size_t found = subject.find(text, from);
  const auto scanned =
      static_cast<std::int64_t>(std::min(found, subject.size()) - std::min(from, subject.size()));
  const std::int64_t per_place = 1 + std::ssize(text) / bytes_per_instruction;
  SandboxState::of(lua).charge(scanned * per_place / 4 + std::ssize(text) / 4);
  return found == std::string_view::npos ? push_no_match(lua) : push_span(lua, found, found + text.size());
}

/// Its upvalues are the subject, the pattern, where to go on, and whether a match ended there.
int step_through_matches(lua_State* lua) {
  PatternSearch search(lua, string_at(lua, lua_upvalueindex(1)), string_at(lua, lua_upvalueindex(2)), false);
  const auto from = static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(3)));
  const bool has_matched = lua_toboolean(lua, lua_upvalueindex(4)) != 0;
  if (!search.find(from, has_matched ? std::optional(from) : std::nullopt)) return 0;
  lua_pushinteger(lua, static_cast<lua_Integer>(search.end()));
  lua_replace(lua, lua_upvalueindex(3));
  lua_pushboolean(lua, 1);
  lua_replace(lua, lua_upvalueindex(4));
  return search.push_captures();
}

void append_within_limit(lua_State* lua, std::string& result, std::string_view text) {
  SandboxState::of(lua).check_string_size(static_cast<double>(result.size() + text.size()));
  result += text;
}

void append_template(lua_State* lua, const PatternSearch& search, std::string& result) {
  SandboxState& state = SandboxState::of(lua);
  std::string_view rest = string_at(lua, 3);
  for (std::size_t at = rest.find('%'); at != std::string_view::npos; at = rest.find('%')) {
    state.charge(2);
    append_within_limit(lua, result, rest.substr(0, at));
    const char escaped = at + 1 < rest.size() ? rest[at + 1] : '\0';
    if (escaped == '%' || escaped == '0') {
      append_within_limit(lua, result, escaped == '%' ? "%" : search.matched());
    } else if (escaped >= '1' && escaped <= '9') {
      search.push_capture(static_cast<std::size_t>(escaped - '1'));
      append_within_limit(lua, result, string_at(lua, -1));
      lua_pop(lua, 1);
    } else {
      state.raise("invalid use of '%' in replacement string");
    }
    rest.remove_prefix(at + 2);
  }
  append_within_limit(lua, result, rest);
}

void append_replacement(lua_State* lua, const PatternSearch& search, std::string& result) {
  SandboxState& state = SandboxState::of(lua);
  state.charge(4);
  if (lua_isstring(lua, 3) != 0) {
    append_template(lua, search, result);
    return;
  }
  if (lua_istable(lua, 3)) {
    search.push_capture(0);
    lua_gettable(lua, 3);
  } else {
    lua_pushvalue(lua, 3);
    lua_call(lua, search.push_captures(), 1);
  }
  const bool keeps_match = lua_toboolean(lua, -1) == 0;
  if (!keeps_match && lua_isstring(lua, -1) == 0) {
    state.raise(fmt::format("invalid replacement value (a {})", luaL_typename(lua, -1)));
  }
  append_within_limit(lua, result, keeps_match ? search.matched() : string_at(lua, -1));
  lua_pop(lua, 1);
}

}  // namespace

int find_pattern(lua_State* lua) {
  const std::string_view subject = string_at(lua, 1);
  const std::string_view pattern = string_at(lua, 2);
  const std::size_t from = search_start(lua, subject);
  if (lua_toboolean(lua, 4) != 0 || pattern.find_first_of("^$*+?.([%-") == std::string_view::npos) {
    return find_plain_text(lua, subject, pattern, from);
  }
  PatternSearch search(lua, subject, pattern, true);
  if (!search.find(from)) return push_no_match(lua);
  const int count = push_span(lua, search.begin(), search.end());
  return count + (search.has_captures() ? search.push_captures() : 0);
}

int match_pattern(lua_State* lua) {
  const std::string_view subject = string_at(lua, 1);
  PatternSearch search(lua, subject, string_at(lua, 2), true);
  return search.find(search_start(lua, subject)) ? search.push_captures() : push_no_match(lua);
}

int iterate_pattern(lua_State* lua) {
  const std::string_view subject = string_at(lua, 1);
  luaL_checkstring(lua, 2);
  const std::size_t from = search_start(lua, subject);
  lua_settop(lua, 2);
  lua_pushinteger(lua, static_cast<lua_Integer>(from));
  lua_pushboolean(lua, 0);
  lua_pushcclosure(lua, step_through_matches, 4);
  return 1;
}

int replace_pattern(lua_State* lua) {
  const std::string_view subject = string_at(lua, 1);
  PatternSearch search(lua, subject, string_at(lua, 2), true);
  luaL_argexpected(lua, lua_isstring(lua, 3) || lua_istable(lua, 3) || lua_isfunction(lua, 3), 3,
                   "string/function/table");
  lua_Integer max_count = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
  if (search.is_anchored()) max_count = std::min<lua_Integer>(max_count, 1);
  std::string result;
  std::size_t copied = 0;
  lua_Integer count = 0;
  for (; count < max_count && search.find(copied, count > 0 ? std::optional(copied) : std::nullopt);
       ++count) {
    append_within_limit(lua, result, subject.substr(copied, search.begin() - copied));
    append_replacement(lua, search, result);
    copied = search.end();
  }
  append_within_limit(lua, result, subject.substr(copied));
  push_string(lua, result);
  lua_pushinteger(lua, count);
  return 2;
}

}  // namespace packraid::scripting
