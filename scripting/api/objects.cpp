#include "scripting/api/objects.hpp"

#include <type_traits>

namespace packraid::scripting::api {
namespace {

static_assert(std::is_trivially_destructible_v<Object>);

ClassId class_of_kind(session::EntityKind kind) {
  using enum session::EntityKind;
  switch (kind) {
    case session:
      return ClassId::session;
    case player:
      return ClassId::player;
    case enemy:
      return ClassId::enemy;
    case door:
      return ClassId::door;
    case container:
    case corpse:
      return ClassId::stash;
    case game:
      return ClassId::game_entity;
    case core:
      break;
  }
  return ClassId::entity;
}

}  // namespace

ClassId class_of(const Object& object) {
  return std::visit(Overloaded{[](const LibraryObject& library) { return library.id; },
                               [](const Vector&) { return ClassId::vec; },
                               [](const EntityObject& entity) { return class_of_kind(entity.kind); },
                               [](const PackObject&) { return ClassId::pack; },
                               [](const HitObject&) { return ClassId::hit; },
                               [](const TimerObject&) { return ClassId::timer; }},
                    object);
}

int user_values_of(const Object& object) {
  if (std::holds_alternative<HitObject>(object)) return hit_slot::cause;
  const bool is_handle =
      std::holds_alternative<EntityObject>(object) || std::holds_alternative<PackObject>(object);
  return is_handle ? handle_slot::kept : 0;
}

void add_to(StateHash& hash, const Object& object) {
  hash.add(object.index());
  std::visit(Overloaded{[&](const LibraryObject& library) { hash.add(library.id); },
                        [&](const Vector& vector) { hash.add(vector.x, vector.y, vector.z); },
                        [&](const EntityObject& entity) {
                          const auto& [id, kind, game_kind, participant, gone] = entity;
                          hash.add(id, kind, game_kind, participant, gone);
                        },
                        [&](const PackObject& pack) { hash.add(pack.id); },
                        [&](const HitObject& hit) { hash.add(hit.amount); },
                        [&](const TimerObject& timer) { hash.add(timer.id); }},
             object);
}

}  // namespace packraid::scripting::api
