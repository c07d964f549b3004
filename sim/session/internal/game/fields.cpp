#include "sim/session/internal/game/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/session/internal/game/arguments.hpp"
#include "sim/session/internal/game/entities.hpp"

namespace packraid::session {
namespace {

std::pair<EntityId, std::size_t> field_key(const FieldValue& field) { return {field.entity, field.field}; }

Status check_field_value(const FieldDeclaration& field, std::int32_t value) {
  if (field.type == FieldType::flag) return check_between(field.name, value, 0, 1);
  if (field.type == FieldType::choice)
    return check_between(field.name, value, 0, std::ssize(field.values) - 1);
  return {};
}

}  // namespace

void store_field(GameState& game, FieldValue field) {
  auto place = std::ranges::lower_bound(game.fields, field_key(field), {}, field_key);
  const bool is_stored = place != game.fields.end() && field_key(*place) == field_key(field);
  if (field.value == 0) {
    if (is_stored) game.fields.erase(place);
  } else if (is_stored) {
    *place = field;
  } else {
    game.fields.insert(place, field);
  }
}

std::vector<FieldValue> take_fields(GameState& game, EntityId entity) {
  const auto [first, last] = std::ranges::equal_range(game.fields, entity, {}, &FieldValue::entity);
  std::vector<FieldValue> taken(first, last);
  game.fields.erase(first, last);
  return taken;
}

std::int32_t GameControls::field(EntityId id, std::size_t field) const {
  const Remains* remains = find_remains(state_, id);
  const std::vector<FieldValue>& fields = remains != nullptr ? remains->fields : state_.game->fields;
  const auto found = std::ranges::equal_range(fields, std::pair(id, field), {}, field_key);
  return found.empty() ? 0 : found.front().value;
}

Status GameControls::set_field(EntityId id, std::size_t field, std::int32_t value) {
  const Declarations& declared = rules().declared;
  if (field >= declared.fields.size()) return fail("BAD_ARGUMENT", "the game declares no field {}", field);
  const FieldDeclaration& declaration = declared.fields[field];
  const EntityView entity = TRY(existing_entity(
      state_, id,
      {EntityKind::session, EntityKind::player, EntityKind::enemy, EntityKind::door, EntityKind::game}));
  if (const std::string_view kind = kind_name(entity, declared);
      std::ranges::count(declaration.of, kind) == 0) {
    return fail("BAD_ARGUMENT", "the field {} is declared of {}, and not of {}", in_quotes(declaration.name),
                fmt::join(declaration.of, " and "), kind);
  }
  TRY(check_field_value(declaration, value));
  store_field(*state_.game, {id, static_cast<std::uint8_t>(field), value});
  return {};
}

}  // namespace packraid::session
