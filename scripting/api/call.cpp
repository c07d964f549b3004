#include "scripting/api/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/core/text.hpp"

namespace packraid::scripting::api {

Call::Call(Run& calling, const Class& owner, const Function& function, bool has_self)
    : run(calling), owner_(owner), function_(&function), first_(has_self ? 2 : 1) {
  // What was left out is then nil, whatever is pushed later.
  lua_settop(run.lua, first_ - 1 + static_cast<int>(function.parameters.size()));
}

Call::Call(Run& calling, const Class& owner, std::string_view property)
    : run(calling), owner_(owner), property_(property) {}

session::GameControls& Call::game() {
  if (run.game == nullptr) {
    refuse("there is no game yet while scripts load; do this in a hook, such as on.run_start");
  }
  return *run.game;
}

Argument Call::operator[](std::size_t parameter) {
  return {*this, first_ + static_cast<int>(parameter), function_->parameters.at(parameter).name};
}

EntityId Call::id() const {
  const EntityObject& entity = self<EntityObject>();
  return entity.gone ? no_such_entity : entity.id;
}

std::optional<session::EntityView> Call::view() {
  std::optional<session::EntityView> found = game().view(id());
  if (found && !found->exists) found.reset();
  return found;
}

session::OrderOrigin Call::origin(std::size_t reason_parameter) {
  where_ = run.sandbox.where();
  return {where_, (*this)[reason_parameter].maybe(&Argument::text).value_or("")};
}

int Call::require(const Status& status) {
  if (!status) refuse(status.error().message);
  return 0;
}

void Call::raise_if_mistake(const Error& error) {
  constexpr auto part_of_play =
      std::to_array<std::string_view>({"NO_SUCH_ENTITY", "NO_SUCH_ENEMY", "NO_CONTACT", "NO_PATH",
                                       "PATH_BUDGET_SPENT", "NO_FLOOR", "BAD_ENEMY_TYPE"});
  if (std::ranges::count(part_of_play, error.reason) == 0) refuse(error.message);
}

std::string Call::title() const {
  const EntityObject* entity = object_at<EntityObject>(run.lua, 1);
  const bool is_self = entity != nullptr && table().is_a(class_of(*entity), owner_.id);
  // No entity's kind is "fighter", so the commoner of the two stands for it.
  const Class& named = owner_.id == ClassId::fighter ? table()[ClassId::player] : owner_;
  const std::string_view noun = is_self ? kind_of(run, *entity) : named.variable;
  if (function_ == nullptr) return fmt::format("{}.{}", noun, property_);
  return is_self ? fmt::format("{}:{}", noun, function_->name) : named.title_of(*function_);
}

void Call::refuse(std::string_view why) { raise(fmt::format("{}: {}", title(), why)); }

void Call::raise(std::string_view message) {
  run.sandbox.charge(error_instructions);
  run.sandbox.raise(message);
}

Options::Options(Call& call, std::size_t parameter) : call_(call), table_(call[parameter]) {
  const Parameter& described = call.function().parameters[parameter];
  if (!table_.given() && described.is_optional()) return;
  const std::vector<Parameter>& keys = table().record(described.given_type()).keys;
  if (table_.type() != LUA_TTABLE) table_.must_be(fmt::format("a table, such as {{{} = ...}}", keys[0].name));
  lua_State* lua = call.run.lua;
  luaL_checkstack(lua, static_cast<int>(keys.size()) + LUA_MINSTACK, nullptr);
  const int count = call.run.sandbox.push_keys(table_.index());
  for (int i = 1; i <= count; ++i) {
    if (lua_rawgeti(lua, -1, i) != LUA_TSTRING) {
      table_.refuse(fmt::format("every value needs a name, as in {{{} = ...}}", keys[0].name));
    }
    const std::string_view key(lua_tostring(lua, -1), lua_rawlen(lua, -1));
    if (std::ranges::find(keys, key, &Parameter::name) == keys.end()) {
      std::vector<std::string> known;
      known.reserve(keys.size());
      for (const Parameter& one : keys) known.emplace_back(one.name);
      call.refuse(unknown_name("key", key, std::move(known)));
    }
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
}

Argument Options::operator[](std::string_view key) const {
  lua_State* lua = call_.run.lua;
  if (table_.given()) {
    push(call_.run, key);
    lua_rawget(lua, table_.index());
  } else {
    lua_pushnil(lua);
  }
  return {call_, lua_gettop(lua), key};
}

std::string describe_value(Run& run, int index) {
  constexpr std::size_t max_quoted_bytes = 60;
  switch (lua_type(run.lua, index)) {
    case LUA_TSTRING:
      return in_quotes({lua_tostring(run.lua, index), lua_rawlen(run.lua, index)}, max_quoted_bytes);
    case LUA_TUSERDATA:
      return text_of(run, *object_at(run.lua, index));
    case LUA_TNIL:
    case LUA_TBOOLEAN:
    case LUA_TNUMBER:
      return run.sandbox.to_text(index);
    default:
      return with_article(luaL_typename(run.lua, index));
  }
}

}  // namespace packraid::scripting::api
