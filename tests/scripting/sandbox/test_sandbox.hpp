#pragma once

#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "scripting/sandbox/sandbox.hpp"

namespace packraid::scripting {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// A sandbox that has run `main` as scripts/main.lua. It gives scripts `nested(f)`, which calls back in and
/// ignores the result, `work(n)`, `throw()` and `box(n, value)`, a userdata.
class TestSandbox {
 public:
  explicit TestSandbox(const std::string& main, SandboxOptions options = {},
                       std::map<std::string, std::string> files = {})
      : sandbox(with_files(std::move(options), main, std::move(files))) {
    define("nested", [](lua_State* lua) {
      lua_pushboolean(lua, Sandbox::of(lua).call(0, 0).ok() ? 1 : 0);
      return 1;
    });
    define("work", [](lua_State* lua) {
      Sandbox::of(lua).charge(luaL_checkinteger(lua, 1));
      return 0;
    });
    define("throw", [](lua_State*) -> int { throw std::logic_error("a bug"); });
    define("box", [](lua_State* lua) {
      lua_settop(lua, 2);
      *static_cast<lua_Integer*>(lua_newuserdatauv(lua, sizeof(lua_Integer), 1)) = luaL_checkinteger(lua, 1);
      lua_insert(lua, 2);
      lua_setiuservalue(lua, 2, 1);
      return 1;
    });
    if (sandbox.run_module("main")) sandbox.finish_loading();
  }

  /// Calls the global `tick` in a new tick.
  Status tick() {
    sandbox.begin_tick();
    lua_pushglobaltable(sandbox.lua());
    lua_pushliteral(sandbox.lua(), "tick");
    lua_rawget(sandbox.lua(), -2);
    lua_remove(sandbox.lua(), -2);
    return sandbox.call(0, 0);
  }

  /// What was printed, a line each, and then `REASON message` if the scripts failed.
  std::string outcome() const {
    const auto& failure = sandbox.failure();
    if (failure) return printed + failure->reason + " " + failure->message;
    return printed.substr(0, printed.size() - 1);
  }

  std::uint64_t hash() const {
    StateHash hash;
    sandbox.add_to(hash);
    return hash.value();
  }

  std::string printed;
  std::vector<std::string> print_places;
  Sandbox sandbox;

 private:
  SandboxOptions with_files(SandboxOptions options, const std::string& main,
                            std::map<std::string, std::string> files) {
    files["scripts/main.lua"] = main;
    Modules modules;
    for (const auto& [path, text] : files) {
      const Result<Chunk> chunk = Chunk::compile(path, text);
      if (!chunk) throw std::invalid_argument(chunk.error().message);
      modules.emplace(path, *chunk);
    }
    options.modules = std::make_shared<const Modules>(std::move(modules));
    options.print = [this](std::string_view where, std::string_view text) {
      print_places.emplace_back(where);
      printed.append(text).append("\n");
    };
    options.hash_userdata = [](lua_State* lua, int index, StateHash& hash) {
      hash.add(*static_cast<const lua_Integer*>(lua_touserdata(lua, index)));
    };
    return options;
  }

  void define(const char* name, lua_CFunction function) {
    sandbox.push_function(function);
    lua_setglobal(sandbox.lua(), name);
  }
};

/// The outcome of `code` as the body of one tick.
inline std::string outcome_of(const std::string& code, const SandboxOptions& options = {}) {
  TestSandbox test("function tick() " + code + "\nend", options);
  std::ignore = test.tick();
  return test.outcome();
}

}  // namespace packraid::scripting
