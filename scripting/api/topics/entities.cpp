#include <algorithm>

#include "scripting/api/topics/topics.hpp"

namespace packraid::scripting::api {
namespace {

using session::EntityKind;

int read_data(Call& call) {
  lua_State* lua = call.run.lua;
  if (lua_getiuservalue(lua, 1, handle_slot::data) == LUA_TTABLE) return 1;
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_setiuservalue(lua, 1, handle_slot::data);
  return 1;
}

void write_data(Call& call) {
  if (call.assigned().type() != LUA_TTABLE) call.assigned().must_be("a table");
  lua_pushvalue(call.run.lua, call.assigned().index());
  lua_setiuservalue(call.run.lua, 1, handle_slot::data);
}

int make_session_handle(Call& call) {
  push_object(call.run, EntityObject{session::session_entity, EntityKind::session});
  lua_pushvalue(call.run.lua, -1);
  call.run.set_entry(call.run.entity_handles, session::session_entity.value);
  return 1;
}

/// The entities that a `KindOrType` names.
struct Sought {
  EntityKind kind{};
  std::optional<std::size_t> type;  ///< As in `EntityView`.
};

Sought sought_by(Call& call, std::size_t parameter) {
  constexpr auto first_declared = static_cast<std::size_t>(EntityKind::game);
  const std::size_t first_enemy_type = first_declared + call.run.rules.declared.kinds.size();
  const std::size_t place = call[parameter].one_of(NameListId::kind_or_type);
  if (place >= first_enemy_type) return {EntityKind::enemy, place - first_enemy_type};
  if (place >= first_declared) return {EntityKind::game, place - first_declared};
  return {static_cast<EntityKind>(place), std::nullopt};
}

int give_listed(Call& call, const Sought& sought) {
  constexpr std::int64_t instructions_for_each = 5;
  std::vector<EntityId>& ids = call.run.listed;
  call.run.sandbox.charge(static_cast<std::int64_t>(ids.size()) * instructions_for_each);
  std::erase_if(ids, [&](EntityId id) {
    const session::EntityView view = call.game().view(id).value_or(session::EntityView{});
    return view.kind != sought.kind || view.type != sought.type.value_or(view.type);
  });
  return call.give(ids);
}

int list_entities(Call& call) {
  if (!call[0].given()) return give_all<EntityKind::game>(call);
  const Sought sought = sought_by(call, 0);
  call.game().list(sought.kind, call.run.listed);
  if (sought.kind != EntityKind::core || call.run.listed.empty()) return give_listed(call, sought);
  // Anywhere else, its id would stand for nobody.
  lua_newtable(call.run.lua);
  push_entity(call.run, {});
  lua_rawseti(call.run.lua, -2, 1);
  return 1;
}

int list_near(Call& call) {
  const Vec3 point = call[0].point();
  call.game().list_near(point, call[1].metres(), call.run.listed);
  if (!call[2].given()) return call.give(call.run.listed);
  return give_listed(call, sought_by(call, 2));
}

void describe_entity_classes(Table& api) {
  Class& entity = api.define(
      ClassId::entity,
      {.name = "Entity",
       .variable = "entity",
       .doc = "Each entity has one handle, so handles can be compared and be keys of tables. The fields that "
              "the "
              "mission declares for its kind are properties too, and can be set: an integer is a whole "
              "number, a "
              "flag a boolean, a choice a string, and a countdown the seconds left. An entity that is gone "
              "keeps "
              "its last values, and its methods and fields change nothing, so a late timer is no error."});
  entity.properties = {
      {.name = "id",
       .type = "integer",
       .doc = "As clients know it. A player's follows from its seat.",
       .read = [](Call& call) { return call.give(call.self<EntityObject>().id.value); }},
      {.name = "kind",
       .type = "AnyKind",
       .doc = "What it is.",
       .read = [](Call& call) { return call.give(kind_of(call.run, call.self<EntityObject>())); }},
      {.name = "exists",
       .type = "boolean",
       .doc = "False once it has died, left, landed or been removed, or its stage has ended.",
       .read = [](Call& call) { return call.give(call.view().has_value()); }},
      {"position", "Vec", "Where it stands. Players and the game's own entities are moved by `place`.",
       view_member<&session::EntityView::position>},
      data_property(),
  };
  api.define(ClassId::session, {.name = "Session",
                                .variable = "session",
                                .parent = ClassId::entity,
                                .doc = "Holds the fields that are declared of the session as a whole."});
  Class& stash = api.define(
      ClassId::stash,
      {.name = "Stash", .variable = "stash", .parent = ClassId::entity, .doc = "A container or a corpse."});
  stash.properties = {{"items", "integer", "How many it holds.", view_member<&session::EntityView::items>}};
}

}  // namespace

Property data_property() {
  return {.name = "data",
          .type = "table",
          .doc = "For the scripts' own values. Clients never see it.",
          .read = read_data,
          .write = write_data};
}

void describe_entities(Table& api) {
  describe_entity_classes(api);
  api[ClassId::globals].properties.push_back({.name = "session",
                                              .type = "Session",
                                              .doc = "The session's own fields: `session.round = 2`.",
                                              .read = make_session_handle});
  api.aliases.push_back({"AnyEntity", "Player|Enemy|Door|Stash|GameEntity|Entity",
                         "Its `kind` says which. The core is a plain entity."});
  api.add_to_game({
      {"players",
       {},
       {"Player[]"},
       "All who have a seat, by seat, even if they are down or disconnected.",
       give_all<EntityKind::player>},
      {"enemies", {}, {"Enemy[]"}, "All that live, by id.", give_all<EntityKind::enemy>},
      {"entities",
       {{"kind", "KindOrType?"}},
       {"AnyEntity[]"},
       "All of a kind or an enemy type, by id. By default, all of the game's own kinds.",
       list_entities,
       20},
      {"near",
       {{"point", "Point"}, {"radius", "number"}, {"kind", "KindOrType?"}},
       {"(Player|Enemy|GameEntity)[]"},
       "The players, enemies and game's own entities within that distance, nearest first. Walls do not "
       "count.",
       list_near,
       100},
  });
}

}  // namespace packraid::scripting::api
