#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "scripting/api/call.hpp"
#include "sim/core/text.hpp"

namespace packraid::scripting::api {
namespace {

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text.front())));
    if (length == 1 || length > 4 || length > text.size()) return false;
    std::uint32_t code = static_cast<unsigned char>(text.front()) & (0x7FU >> length);
    for (std::size_t i = 1; i < length; ++i) {
      if (std::countl_one(static_cast<unsigned char>(text[i])) != 1) return false;
      code = code << 6U | (static_cast<unsigned char>(text[i]) & 0x3FU);
    }
    constexpr std::array<std::uint32_t, 5> min_code{0, 0, 0x80, 0x800, 0x10000};
    if (code < min_code[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return false;
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return true;
}

}  // namespace

int Argument::type() const { return lua_type(call_.run.lua, index_); }

bool Argument::flag() const {
  if (type() != LUA_TBOOLEAN) must_be("true or false");
  return lua_toboolean(call_.run.lua, index_) != 0;
}

double Argument::number() const {
  if (type() != LUA_TNUMBER) must_be("a number");
  const double value = lua_tonumber(call_.run.lua, index_);
  if (!std::isfinite(value)) must_be("a finite number (was something divided by 0?)");
  return value;
}

double Argument::number_in(double low, double high) const {
  const double value = number();
  if (value < low || value > high) must_be(fmt::format("from {} to {}", low, high));
  return value;
}

int Argument::whole(int low, int high) const {
  const double value = number_in(low, high);
  if (value != std::floor(value)) must_be("a whole number (math.floor gives one)");
  return static_cast<int>(value);
}

int Argument::rounded(int low, int high) const { return static_cast<int>(std::lround(number_in(low, high))); }

float Argument::metres() const { return static_cast<float>(number_in(0, world::farthest_coordinate_m)); }

Ticks Argument::duration() const {
  const double seconds = number_in(0, to_seconds(pack::max_duration));
  return seconds > 0 ? std::max(from_seconds<Ticks>(seconds), Ticks{1}) : Ticks{};
}

std::string_view Argument::text() const {
  if (type() != LUA_TSTRING) must_be("a string");
  const std::string_view value(lua_tostring(call_.run.lua, index_), lua_rawlen(call_.run.lua, index_));
  if (value.size() > session::max_game_text_bytes) {
    must_be(fmt::format("at most {} bytes long", session::max_game_text_bytes));
  }
  if (!is_utf8(value)) must_be("UTF-8");
  return value;
}

std::size_t Argument::one_of(std::string_view noun, const std::vector<std::string>& names) const {
  const std::string_view name = text();
  const auto found = std::ranges::find(names, name);
  if (name.empty() || found == names.end()) call_.refuse(unknown_name(noun, name, names));
  return static_cast<std::size_t>(found - names.begin());
}

std::size_t Argument::one_of(NameListId list) const {
  return one_of(table()[list].noun, call_.run.names(list));
}

Vector Argument::vector() const {
  lua_State* lua = call_.run.lua;
  if (const Vector* given = object_at<Vector>(lua, index_)) return *given;
  if (const EntityObject* entity = object_at<EntityObject>(lua, index_)) return position_of(*entity);
  if (type() == LUA_TTABLE) return vector_of_table();
  if (type() != LUA_TSTRING) must_be("a point: a vec, {x, y, z}, an entity or a marker's name");
  return marker();
}

Vec3 Argument::point() const {
  const Vector value = vector();
  for (const double part : {value.x, value.y, value.z}) {
    if (std::abs(part) <= world::farthest_coordinate_m) continue;
    refuse(fmt::format("{} is not within {} m on each axis", text_of(call_.run, value),
                       world::farthest_coordinate_m));
  }
  return value;
}

Vector Argument::vector_of_table() const {
  lua_State* lua = call_.run.lua;
  Vector value{};
  for (int axis = 0; axis < 3; ++axis) {
    if (lua_rawgeti(lua, index_, axis + 1) == LUA_TNIL) {
      lua_pop(lua, 1);
      push(call_.run, std::string_view("xyz").substr(static_cast<std::size_t>(axis), 1));
      lua_rawget(lua, index_);
    }
    value[axis] = lua_tonumber(lua, -1);
    if (lua_type(lua, -1) != LUA_TNUMBER || !std::isfinite(value[axis])) {
      refuse("a table that is a point has three finite numbers: {1, 0, 2} or {x = 1, y = 0, z = 2}");
    }
    lua_pop(lua, 1);
  }
  return value;
}

Vector Argument::position_of(const EntityObject& entity) const {
  lua_State* lua = call_.run.lua;
  if (entity.kind == session::EntityKind::session) must_be("something that has a position");
  if (!entity.gone) {
    if (const auto view = call_.game().view(entity.id)) return view->position;
  }
  if (lua_getiuservalue(lua, index_, handle_slot::kept) != LUA_TTABLE) must_be("an entity that exists");
  lua_getfield(lua, -1, "position");
  const Vector last = *object_at<Vector>(lua, -1);
  lua_pop(lua, 2);
  return last;
}

Vec3 Argument::marker() const {
  const std::string_view name = text();
  const world::Markers& markers = call_.game().terrain().level().markers();
  // Places first: they are the markers that a level names for this use.
  for (const auto list : world::marker_lists | std::views::reverse) {
    call_.run.sandbox.charge(static_cast<std::int64_t>((markers.*list).size()));
    const world::Marker* found = name.empty() ? nullptr : world::find_marker(markers.*list, name);
    if (found != nullptr) return found->position;
  }
  std::vector<std::string> known;
  for (const auto list : world::marker_lists | std::views::reverse) {
    for (const world::Marker& one : markers.*list) known.push_back(one.name);
  }
  call_.refuse(unknown_name("marker", name, std::move(known)));
}

const EntityObject& Argument::entity_object(ClassId wanted) const {
  const EntityObject* entity = object_at<EntityObject>(call_.run.lua, index_);
  if (entity == nullptr || !table().is_a(class_of(*entity), wanted)) {
    must_be(with_article(table()[wanted].variable));
  }
  return *entity;
}

EntityId Argument::entity(ClassId wanted) const {
  const EntityObject& entity = entity_object(wanted);
  return entity.gone ? no_such_entity : entity.id;
}

EntityId Argument::entity_or_nobody(ClassId wanted) const {
  if (!given()) return {};
  const EntityObject& entity = entity_object(wanted);
  return entity.gone ? EntityId{} : entity.id;
}

EntityId Argument::source() const {
  if (!given()) return {};
  const EntityObject& entity = entity_object(ClassId::entity);
  if (!entity.gone) return entity.id;
  if (entity.kind == session::EntityKind::enemy) return no_such_entity;
  lua_State* lua = call_.run.lua;
  const int top = lua_gettop(lua);
  EntityId own;
  if (lua_getiuservalue(lua, index_, handle_slot::kept) == LUA_TTABLE) {
    lua_getfield(lua, -1, "source");
    own = Argument(call_, lua_gettop(lua), name_).source();
  }
  lua_settop(lua, top);
  return own;
}

void Argument::expect_function() const {
  if (type() != LUA_TFUNCTION) must_be("a function");
}

std::string Argument::subject() const {
  return name_.empty() ? call_.title() : fmt::format("{}: {}", call_.title(), name_);
}

void Argument::must_be(std::string_view expected) const {
  call_.raise(fmt::format("{} must be {}, not {}", subject(), expected, describe_value(call_.run, index_)));
}

void Argument::refuse(std::string_view why) const { call_.raise(fmt::format("{}: {}", subject(), why)); }

}  // namespace packraid::scripting::api
