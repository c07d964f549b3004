#include "scripting/api/bindings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scripting/api/call.hpp"
#include "scripting/api/fields.hpp"
#include "sim/core/text.hpp"

namespace packraid::scripting::api {
namespace {

constexpr int member_instructions = 6;

/// A row of the table as one number, which Lua can hold and hash.
struct Row {
  static constexpr lua_Integer max_in_class = 256;

  static lua_Integer number(const Class& owner, std::size_t index) {
    return static_cast<lua_Integer>(owner.id) * max_in_class + static_cast<lua_Integer>(index);
  }
  Row(lua_State* lua, int at)
      : owner(table()[static_cast<ClassId>(lua_tointeger(lua, at) / max_in_class)]),
        index(static_cast<std::size_t>(lua_tointeger(lua, at) % max_in_class)) {}

  const Class& owner;
  std::size_t index;
};

/// Catches a dot in place of a colon, and the other way round.
void check_self(Call& call, const Class& owner, const Object* first) {
  if (owner.is_library()) {
    if (first != nullptr && std::holds_alternative<LibraryObject>(*first)) {
      call.refuse(fmt::format("call it with a dot, not a colon: {}(...)", call.title()));
    }
    if (owner.id == ClassId::game) call.game();
  } else if (first == nullptr || !table().is_a(class_of(*first), owner.id)) {
    call.refuse(fmt::format("call it with a colon, not a dot: {}(...)", call.title()));
  }
}

int call_function(lua_State* lua) {
  Run& run = Run::of(lua);
  return guarded(run, [&] {
    const Row row(lua, lua_upvalueindex(1));
    const Function& function = row.owner.functions[row.index];
    const Object* first = object_at(lua, 1);
    Call call(run, row.owner, function, !row.owner.is_library());
    check_self(call, row.owner, first);
    run.sandbox.charge(function.instructions);
    return function.run(call);
  });
}

int call_operator(lua_State* lua) {
  Run& run = Run::of(lua);
  return guarded(run, [&] {
    const Row row(lua, lua_upvalueindex(1));
    const Function& function = row.owner.operators[row.index];
    Call call(run, row.owner, function, false);
    run.sandbox.charge(function.instructions);
    return function.run(call);
  });
}

/// `object.key`, with the two at indices 1 and 2.
class Member {
 public:
  explicit Member(Run& run)
      : run_(run), lua_(run.lua), object_(*object_at(lua_, 1)), class_(table()[class_of(object_)]) {
    run.sandbox.charge(member_instructions);
  }

  int read() {
    const int type = look_up(run_.members[static_cast<std::size_t>(class_.id)]);
    if (type == LUA_TFUNCTION) return 1;
    Call call(run_, class_, key());
    if (type == LUA_TNIL) {
      const std::size_t field = field_number(call);
      call.game();
      if (entity()->gone) return last_value();
      push_field(run_, entity()->id, field);
      return 1;
    }
    const Property& found = property();
    if (found.read != nullptr) return found.read(call);
    if (entity()->gone) return last_value();
    const std::optional<session::EntityView> view = call.game().view(entity()->id);
    return view ? found.read_view(call, *view) : 0;
  }

  int write() {
    const int type = look_up(run_.members[static_cast<std::size_t>(class_.id)]);
    Call call(run_, class_, key());
    if (class_.is_library()) call.raise(why_not_assignable(class_, key()));
    if (type == LUA_TNIL) {
      write_field(call, field_number(call));
    } else if (type == LUA_TNUMBER && property().write != nullptr) {
      property().write(call);
    } else {
      const std::string_view doc = type == LUA_TNUMBER ? property().doc : "It is a method.";
      call.raise(fmt::format("{} is read-only. {}", call.title(), doc));
    }
    return 0;
  }

 private:
  const EntityObject* entity() const { return std::get_if<EntityObject>(&object_); }

  std::string_view key() const {
    if (lua_type(lua_, 2) != LUA_TSTRING) return "?";
    return {lua_tostring(lua_, 2), lua_rawlen(lua_, 2)};
  }

  int look_up(Reference names) const {
    run_.push(names);
    lua_pushvalue(lua_, 2);
    return lua_rawget(lua_, -2);
  }

  const Property& property() const {
    const Row row(lua_, -1);
    return row.owner.properties[row.index];
  }

  int last_value() const {
    if (lua_getiuservalue(lua_, 1, handle_slot::kept) != LUA_TTABLE) return 0;
    lua_pushvalue(lua_, 2);
    lua_rawget(lua_, -2);
    return 1;
  }

  std::size_t field_number(Call& call) const {
    if (entity() == nullptr || look_up(run_.field_numbers) == LUA_TNIL) call.raise(no_such_member());
    const auto field = static_cast<std::size_t>(lua_tointeger(lua_, -1));
    if (!has_field(run_, *entity(), field)) {
      call.raise(fmt::format("{} has no field {}, which is declared of: {}", with_article(noun()),
                             in_quotes(key()), fmt::join(run_.rules.declared.fields[field].of, ", ")));
    }
    return field;
  }

  std::string_view noun() const { return entity() != nullptr ? kind_of(run_, *entity()) : class_.variable; }

  std::string no_such_member() const {
    std::vector<std::string> known = table().member_names(class_.id);
    if (class_.id == ClassId::on) return unknown_name("hook", key(), known);
    const std::string subject = class_.is_library() ? std::string(noun()) : with_article(noun());
    const std::string lacks = fmt::format("{} has no {}", subject, describe_value(run_, 2));
    if (entity() == nullptr) return lacks + suggest(key(), known);
    for (const Class& other : table().classes) {
      if (table().is_a(other.id, ClassId::entity) &&
          std::ranges::count(table().member_names(other.id), key())) {
        return fmt::format("{}, which {} has; test .kind first", lacks, with_article(other.variable));
      }
    }
    const std::vector<session::FieldDeclaration>& fields = run_.rules.declared.fields;
    for (std::size_t i = fields.size(); i-- > 0;) {
      if (has_field(run_, *entity(), i)) known.insert(known.begin(), fields[i].name);
    }
    return fmt::format("{} (declare a field, or keep it in .data){}", lacks, suggest(key(), known));
  }

  Run& run_;
  lua_State* lua_;
  const Object& object_;
  const Class& class_;
};

int read_member(lua_State* lua) {
  Run& run = Run::of(lua);
  return guarded(run, [&] { return Member(run).read(); });
}

int write_member(lua_State* lua) {
  Run& run = Run::of(lua);
  return guarded(run, [&] { return Member(run).write(); });
}

int object_to_text(lua_State* lua) {
  constexpr int instructions = 40;
  Run& run = Run::of(lua);
  run.sandbox.charge(instructions);
  push(run, text_of(run, *object_at(lua, 1)));
  return 1;
}

void set_function(Run& run, std::string_view key, lua_CFunction function, lua_Integer row) {
  push(run, key);
  lua_pushinteger(run.lua, row);
  lua_pushcclosure(run.lua, function, 1);
  lua_rawset(run.lua, -3);
}

/// Adds what the class itself defines to the table on top of the stack.
void add_members(Run& run, const Class& owner) {
  for (std::size_t i = 0; i < owner.properties.size(); ++i) {
    set_key(run, owner.properties[i].name, Row::number(owner, i));
  }
  for (std::size_t i = 0; i < owner.functions.size(); ++i) {
    set_function(run, owner.functions[i].name, call_function, Row::number(owner, i));
  }
}

void install_class(Run& run, const Class& owner) {
  lua_newtable(run.lua);
  for (const Class* ancestor : table().lineage(owner.id)) add_members(run, *ancestor);
  run.members[static_cast<std::size_t>(owner.id)] = run.keep();

  lua_newtable(run.lua);
  set_key(run, "__name", owner.name);
  set_key(run, "__metatable", owner.name);
  set_function(run, "__index", read_member, 0);
  set_function(run, "__newindex", write_member, 0);
  set_function(run, "__tostring", object_to_text, 0);
  for (std::size_t i = 0; i < owner.operators.size(); ++i) {
    set_function(run, fmt::format("__{}", owner.operators[i].name), call_operator, Row::number(owner, i));
  }
  run.metatables[static_cast<std::size_t>(owner.id)] = run.keep();
}

void install_globals(Run& run) {
  const Class& globals = table()[ClassId::globals];
  lua_pushglobaltable(run.lua);
  add_members(run, globals);
  for (const Property& property : globals.properties) {
    Call call(run, globals, property.name);
    push(run, property.name);
    property.read(call);
    lua_rawset(run.lua, -3);
  }
  for (const ClassId library : {ClassId::on, ClassId::game}) {
    push(run, table()[library].variable);
    push_object(run, LibraryObject{library});
    lua_rawset(run.lua, -3);
  }
  lua_pop(run.lua, 1);
}

}  // namespace

void install(Run& run) {
  lua_Integer count = 0;
  for (Reference* state : {&run.hook_lists, &run.entity_handles, &run.departed_players, &run.pack_handles,
                           &run.timer_functions}) {
    run.sandbox.push_api_table();
    lua_newtable(run.lua);
    lua_pushvalue(run.lua, -1);
    *state = run.keep();
    lua_rawseti(run.lua, -2, ++count);
    lua_pop(run.lua, 1);
  }
  lua_newtable(run.lua);
  const std::vector<session::FieldDeclaration>& fields = run.rules.declared.fields;
  for (std::size_t i = 0; i < fields.size(); ++i) set_key(run, fields[i].name, i);
  run.field_numbers = run.keep();
  for (const Class& owner : table().classes) {
    if (owner.id != ClassId::globals) install_class(run, owner);
  }
  install_globals(run);
}

std::string why_not_assignable(const Class& library, std::string_view name) {
  if (library.id == ClassId::on) {
    return fmt::format("a hook is registered by a call, not assigned: on.{}(function(...) ... end)", name);
  }
  return fmt::format("{} cannot be changed; keep {} in a table of your own", library.variable,
                     in_quotes(name));
}

}  // namespace packraid::scripting::api
