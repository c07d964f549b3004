#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

#include "scripting/api/objects.hpp"
#include "scripting/api/run.hpp"

// How C++ values reach scripts. An entity or a pack has one handle, which is made when a script first meets
// it.
namespace packraid::scripting::api {

/// What calls are given for an entity that is gone.
constexpr EntityId no_such_entity{UINT32_MAX};

void push_object(Run& run, const Object& object);
/// Nil for one that went before this tick. Here 0 is the core.
void push_entity(Run& run, EntityId id);
void push_pack(Run& run, session::PackId id);

/// "player", or a declared kind.
std::string_view kind_of(const Run& run, const EntityObject& entity);
/// What `tostring` gives.
std::string text_of(const Run& run, const Object& object);

bool has_handle(const Run& run, EntityId id);
/// Has its handle keep its last values.
void retire_entity(Run& run, EntityId id);
/// The handles of `just_gone` then live on only while a script holds them, or their players may return.
void forget_retired_entities(Run& run);
/// Notes a pack's name, so that it is still known at the death of the last member.
void note_pack(Run& run, session::PackId id);
bool pack_exists(const Run& run, session::PackId id);
/// Lets go of the packs that were gone at the last call already. Until then, their deaths may be untold.
void retire_packs(Run& run);

template <class T>
void push(Run& run, const T& value) {
  if constexpr (std::is_same_v<T, std::nullopt_t>) {
    lua_pushnil(run.lua);
  } else if constexpr (std::is_same_v<T, bool>) {
    lua_pushboolean(run.lua, value);
  } else if constexpr (std::is_integral_v<T>) {
    lua_pushinteger(run.lua, static_cast<lua_Integer>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    lua_pushnumber(run.lua, value);
  } else if constexpr (std::is_same_v<T, Ticks>) {
    lua_pushnumber(run.lua, to_seconds(value));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    const std::string_view text = value;
    lua_pushlstring(run.lua, text.data(), text.size());
  } else if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, Vector>) {
    push_object(run, Vector(value));
  } else if constexpr (std::is_same_v<T, EntityId>) {
    value == EntityId{} ? lua_pushnil(run.lua) : push_entity(run, value);
  } else if constexpr (std::is_same_v<T, session::PackId>) {
    value == session::PackId{} ? lua_pushnil(run.lua) : push_pack(run, value);
  } else {
    constexpr int instructions_for_each = 4;
    const auto size = static_cast<int>(std::ranges::size(value));
    run.sandbox.charge(std::int64_t{size} * instructions_for_each);
    lua_createtable(run.lua, size, 0);
    lua_Integer count = 0;
    for (const auto& element : value) {
      push(run, element);
      lua_rawseti(run.lua, -2, ++count);
    }
  }
}

/// Sets a key of the table on top of the stack, which has no metatable.
template <class T>
void set_key(Run& run, std::string_view key, const T& value) {
  push(run, key);
  push(run, value);
  lua_rawset(run.lua, -3);
}

}  // namespace packraid::scripting::api
