#include "scripting/api/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace packraid::scripting::api {
namespace {

std::int32_t stored_value(Call& call, const session::FieldDeclaration& field) {
  const Argument value = call.assigned();
  switch (field.type) {
    case session::FieldType::flag:
      return value.flag() ? 1 : 0;
    case session::FieldType::choice:
      return static_cast<std::int32_t>(value.one_of("value", field.values));
    case session::FieldType::countdown: {
      const Ticks left = value.duration();
      return left == Ticks{} ? 0 : (call.game().now() + left).count();
    }
    case session::FieldType::integer:
      break;
  }
  return value.whole(INT32_MIN, INT32_MAX);
}

}  // namespace

bool has_field(const Run& run, const EntityObject& entity, std::size_t field) {
  return std::ranges::count(run.rules.declared.fields[field].of, kind_of(run, entity)) > 0;
}

void push_field(Run& run, EntityId id, std::size_t field) {
  const session::FieldDeclaration& declared = run.rules.declared.fields[field];
  const std::int32_t value = run.game->field(id, field);
  switch (declared.type) {
    case session::FieldType::flag:
      return push(run, value != 0);
    case session::FieldType::choice:
      return push(run, declared.values.at(static_cast<std::size_t>(value)));
    case session::FieldType::countdown:
      return push(run, std::max(Ticks{value} - run.game->now(), Ticks{}));
    case session::FieldType::integer:
      return push(run, value);
  }
}

void write_field(Call& call, std::size_t field) {
  const std::int32_t value = stored_value(call, call.run.rules.declared.fields[field]);
  const Status status = call.game().set_field(call.id(), field, value);
  if (!status) call.raise_if_mistake(status.error());
}

std::string type_of(const session::FieldDeclaration& field) {
  switch (field.type) {
    case session::FieldType::flag:
      return "boolean";
    case session::FieldType::choice:
      return fmt::format("\"{}\"", fmt::join(field.values, "\"|\""));
    case session::FieldType::countdown:
      return "number";
    case session::FieldType::integer:
      break;
  }
  return "integer";
}

}  // namespace packraid::scripting::api
