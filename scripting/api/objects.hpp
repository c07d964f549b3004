#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <lua.hpp>
#include <variant>

#include "scripting/api/table.hpp"

// The userdata that scripts hold.
namespace packraid::scripting::api {

struct LibraryObject {
  ClassId id{};
};

/// Doubles, so that a number comes out of a vector as it went in.
using Vector = glm::dvec3;

struct EntityObject {
  EntityId id;
  session::EntityKind kind{};
  std::size_t game_kind = 0;
  ParticipantId participant;
  bool gone = false;  ///< Its id may then be another player's.
};

struct PackObject {
  session::PackId id;
};

struct HitObject {
  int amount = 0;
};

struct TimerObject {
  std::int64_t id = 0;
};

/// Lua never runs its destructor.
using Object = std::variant<LibraryObject, Vector, EntityObject, PackObject, HitObject, TimerObject>;

/// The user values of an entity's or a pack's handle.
namespace handle_slot {
constexpr int data = 1;
/// Of an entity that is gone, a table of its last values. Of a pack, its name.
constexpr int kept = 2;
}  // namespace handle_slot

/// The user values of a hit.
namespace hit_slot {
constexpr int target = 1;
constexpr int source = 2;
constexpr int cause = 3;
}  // namespace hit_slot

ClassId class_of(const Object& object);
int user_values_of(const Object& object);
void add_to(StateHash& hash, const Object& object);

/// Null if the value at `index` is no object.
inline Object* object_at(lua_State* lua, int index) {
  return static_cast<Object*>(lua_touserdata(lua, index));
}

template <class T>
T* object_at(lua_State* lua, int index) {
  return std::get_if<T>(object_at(lua, index));
}

/// For `std::visit`.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace packraid::scripting::api
