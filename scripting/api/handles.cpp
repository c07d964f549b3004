#include "scripting/api/handles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "scripting/api/call.hpp"
#include "scripting/api/fields.hpp"

namespace packraid::scripting::api {
namespace {

constexpr int new_handle_instructions = 20;

/// Pushes the handle that a player had before it left, if it did.
bool push_returning(Run& run, const session::EntityView& view) {
  if (!run.push_entry(run.departed_players, view.participant.value)) {
    lua_pop(run.lua, 1);
    return false;
  }
  run.erase_entry(run.departed_players, view.participant.value);
  EntityObject& player = *object_at<EntityObject>(run.lua, -1);
  player.id = view.id;
  player.gone = false;
  lua_pushnil(run.lua);
  lua_setiuservalue(run.lua, -2, handle_slot::kept);
  return true;
}

void push_last_values(Run& run, const EntityObject& entity, const session::EntityView& view) {
  lua_newtable(run.lua);
  for (const Class* owner : table().lineage(class_of(entity))) {
    for (const Property& property : owner->properties) {
      if (property.read_view == nullptr) continue;
      Call call(run, *owner, property.name);
      push(run, property.name);
      property.read_view(call, view);
      lua_rawset(run.lua, -3);
    }
  }
  const std::vector<session::FieldDeclaration>& fields = run.rules.declared.fields;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!has_field(run, entity, i)) continue;
    push(run, fields[i].name);
    push_field(run, entity.id, i);
    lua_rawset(run.lua, -3);
  }
}

}  // namespace

void push_object(Run& run, const Object& object) {
  new (lua_newuserdatauv(run.lua, sizeof(Object), user_values_of(object))) Object(object);
  run.push(run.metatables[static_cast<std::size_t>(class_of(object))]);
  lua_setmetatable(run.lua, -2);
}

void push_entity(Run& run, EntityId id) {
  if (run.push_entry(run.entity_handles, id.value)) return;
  const std::optional<session::EntityView> view = run.game->view(id);
  if (!view) return;
  lua_pop(run.lua, 1);
  run.sandbox.charge(new_handle_instructions);
  if (!view->exists || !push_returning(run, *view)) {
    const std::size_t game_kind = view->kind == session::EntityKind::game ? view->type : 0;
    push_object(run, EntityObject{id, view->kind, game_kind, view->participant});
  }
  lua_pushvalue(run.lua, -1);
  run.set_entry(run.entity_handles, id.value);
  if (std::ranges::count(run.just_gone, id) > 0) retire_entity(run, id);
}

void push_pack(Run& run, session::PackId id) {
  if (run.push_entry(run.pack_handles, id.value)) return;
  lua_pop(run.lua, 1);
  run.sandbox.charge(new_handle_instructions);
  note_pack(run, id);
  push_object(run, PackObject{id});
  push(run, run.packs.at(id).name);
  lua_setiuservalue(run.lua, -2, handle_slot::kept);
  lua_pushvalue(run.lua, -1);
  run.set_entry(run.pack_handles, id.value);
}

std::string_view kind_of(const Run& run, const EntityObject& entity) {
  return session::kind_name({.kind = entity.kind, .type = entity.game_kind}, run.rules.declared);
}

std::string text_of(const Run& run, const Object& object) {
  return std::visit(
      Overloaded{[](const Vector& v) { return fmt::format("vec({:g}, {:g}, {:g})", v.x, v.y, v.z); },
                 [&](const EntityObject& e) { return fmt::format("{} {}", kind_of(run, e), e.id.value); },
                 [](const PackObject& pack) { return fmt::format("pack {}", pack.id.value); },
                 [](const TimerObject& timer) { return fmt::format("timer {}", timer.id); },
                 [](const HitObject& hit) { return fmt::format("hit of {}", hit.amount); },
                 [](const LibraryObject& library) { return std::string(table()[library.id].variable); }},
      object);
}

bool has_handle(const Run& run, EntityId id) {
  const bool found = run.push_entry(run.entity_handles, id.value);
  lua_pop(run.lua, 1);
  return found;
}

void retire_entity(Run& run, EntityId id) {
  run.push_entry(run.entity_handles, id.value);
  EntityObject& entity = *object_at<EntityObject>(run.lua, -1);
  if (const std::optional<session::EntityView> view = run.game->view(id)) {
    push_last_values(run, entity, *view);
    lua_setiuservalue(run.lua, -2, handle_slot::kept);
  }
  entity.gone = true;
  if (entity.participant == ParticipantId{}) {
    lua_pop(run.lua, 1);
  } else {
    run.set_entry(run.departed_players, entity.participant.value);
  }
}

void forget_retired_entities(Run& run) {
  for (const EntityId id : run.just_gone) {
    if (has_handle(run, id)) run.erase_entry(run.entity_handles, id.value);
  }
  run.just_gone.clear();
}

void note_pack(Run& run, session::PackId id) {
  if (!run.packs.contains(id)) run.packs[id].name = run.game->pack_name(id);
}

bool pack_exists(const Run& run, session::PackId id) { return std::ranges::count(run.game->packs(), id) > 0; }

void retire_packs(Run& run) {
  const std::vector<session::PackId> living = run.game->packs();
  for (auto next = run.packs.begin(); next != run.packs.end();) {
    const auto pack = next++;
    if (pack->second.gone) {
      run.erase_entry(run.pack_handles, pack->first.value);
      run.packs.erase(pack);
    } else {
      pack->second.gone = std::ranges::count(living, pack->first) == 0;
    }
  }
}

}  // namespace packraid::scripting::api
