#include <fmt/format.h>

#include <cstdlib>

#include "scripting/sandbox/internal/safe_text.hpp"
#include "scripting/sandbox/internal/state.hpp"
#include "sim/core/fail.hpp"

namespace packraid::scripting {
namespace {

constexpr int max_traceback_frames = 16;
constexpr std::size_t max_frame_bytes = 200;

bool is_script(const lua_Debug& frame) { return frame.source[0] == '@'; }

std::string place_of(const lua_Debug& frame) {
  return fmt::format("{}:{}", frame.source + 1, frame.currentline);
}

/// Names come only from the calling code. Lua's own traceback searches tables for them, in their order.
std::string describe_frame(const lua_Debug& frame) {
  if (!is_script(frame)) return fmt::format("in function '{}'", frame.name);
  if (frame.name != nullptr) return fmt::format("{}: in function '{}'", place_of(frame), frame.name);
  if (frame.linedefined == 0) return fmt::format("{}: in the file's body", place_of(frame));
  return fmt::format("{}: in the function at line {}", place_of(frame), frame.linedefined);
}

std::string traceback_of(lua_State* lua) {
  std::string text = "stack traceback:";
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    if (level == max_traceback_frames) return text + "\n  ...";
    lua_getinfo(lua, "Slntu", &frame);
    // A C function is worth a line only under the name by which a script called it. The message handler,
    // which has no upvalue, is given the name of whatever failed.
    const std::string_view named_by = frame.namewhat;
    const bool is_named = !named_by.empty() && named_by != "hook" && named_by != "metamethod";
    if (!is_script(frame) && (!is_named || frame.nups == 0)) continue;
    text += "\n  " + safe_line(describe_frame(frame), max_frame_bytes);
    if (frame.istailcall != 0) text += "\n  (tail calls)";
  }
  return text;
}

bool begins_with_place(std::string_view message) {
  constexpr std::string_view extension = ".lua:";
  const std::size_t found = message.find(extension);
  if (found == std::string_view::npos || found != message.find(':') + 1 - extension.size()) return false;
  const std::string_view rest = message.substr(found + extension.size());
  const std::size_t digits = rest.find_first_not_of("0123456789");
  return digits > 0 && digits != std::string_view::npos && rest[digits] == ':';
}

/// Runs no metamethod, since the script has had its last word.
std::string describe_error_value(lua_State* lua, int index) {
  if (lua_isstring(lua, index) != 0) return std::string(string_at(lua, index));
  if (lua_istable(lua, index)) {
    lua_pushliteral(lua, "message");
    if (lua_rawget(lua, index) == LUA_TSTRING) return std::string(string_at(lua, -1));
  }
  return fmt::format("an error was raised with a {} value, not a message", luaL_typename(lua, index));
}

[[noreturn]] void raise_top_of_stack(lua_State* lua) {
  lua_error(lua);
  std::abort();  // Lua does not declare that lua_error never returns.
}

}  // namespace

std::string Sandbox::State::where() const {
  lua_Debug frame;
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (is_script(frame)) return safe_line(place_of(frame), max_frame_bytes);
  }
  return {};
}

void Sandbox::State::record_failure(KnownReason reason, std::string_view what) {
  if (!failure) {
    std::string place = begins_with_place(what) ? "" : where();
    if (!begins_with_place(what) && place.empty() && !modules_running.empty()) {
      place = safe_line(modules_running.back());
    }
    failure =
        fail(reason, "{}{}{}\n{}", place, place.empty() ? "" : ": ", safe_line(what), traceback_of(lua));
  }
  lua_sethook(lua, lua_gethook(lua), LUA_MASKCOUNT, 1);
}

void Sandbox::State::record_abnormal_status(int status) {
  if (status == LUA_ERRMEM) {
    record_failure("SCRIPT_OVER_BUDGET", "there is not enough memory");
  } else if (status == LUA_ERRERR) {
    record_failure("SCRIPT_ERROR", "stack overflow while handling an error");
  } else {
    record_failure("SCRIPT_ERROR", "a function of the server threw an exception");
  }
}

void Sandbox::State::stop(KnownReason reason, std::string_view what) {
  record_failure(reason, what);
  raise_failure();
}

void Sandbox::State::raise_failure() const {
  lua_pushnil(lua);
  raise_top_of_stack(lua);
}

void Sandbox::State::raise(std::string_view what) const {
  const std::string place = where();
  what = what.substr(0, max_string_bytes / 2);
  push_string(lua, place.empty() ? std::string(what) : fmt::format("{}: {}", place, what));
  raise_top_of_stack(lua);
}

int record_uncaught_error(lua_State* lua) {
  SandboxState& state = SandboxState::of(lua);
  state.record_failure("SCRIPT_ERROR", describe_error_value(lua, 1));
  return 1;
}

}  // namespace packraid::scripting
