#pragma once

#include "scripting/api/call.hpp"

// Each adds its rows to the table.
namespace packraid::scripting::api {

void describe_areas(Table& api);
void describe_doors(Table& api);
void describe_enemies(Table& api);
void describe_entities(Table& api);
void describe_fighters(Table& api);
void describe_game_entities(Table& api);
void describe_hooks(Table& api);
void describe_level(Table& api);
void describe_names(Table& api);
void describe_packs(Table& api);
void describe_players(Table& api);
void describe_run(Table& api);
void describe_timers(Table& api);
void describe_vectors(Table& api);

/// The results of a call that play can make fail: whether it was done, and if not the reason.
inline std::vector<std::string_view> outcome() { return {"boolean", "Reason?"}; }

/// Reads a property that is a member of the view.
template <auto member>
int view_member(Call& call, const session::EntityView& view) {
  return call.give(view.*member);
}

/// Reads a property that is a user value.
template <int slot>
int user_value(Call& call) {
  lua_getiuservalue(call.run.lua, 1, slot);
  return 1;
}

template <session::EntityKind kind>
int give_all(Call& call) {
  call.game().list(kind, call.run.listed);
  return call.give(call.run.listed);
}

/// `.data`, which entities and packs have.
Property data_property();

}  // namespace packraid::scripting::api
