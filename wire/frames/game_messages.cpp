#include "wire/frames/game_messages.hpp"

#include <algorithm>

#include "wire/frames/known_value.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::wire {
namespace {

using DeclaredField = v1::GameDeclarations::Field;
static_assert(DeclaredField::Type_MAX == static_cast<int>(session::FieldType::countdown));

template <class Declaration, class Message>
Message& with_names(const Declaration& declared, Message* out) {
  out->set_name(declared.name);
  out->set_label(declared.label);
  return *out;
}

void write_declared_field(const session::FieldDeclaration& field, int index, DeclaredField& out) {
  out.set_index(index);
  out.mutable_of()->Add(field.of.begin(), field.of.end());
  out.set_type(static_cast<DeclaredField::Type>(field.type));
  out.mutable_values()->Add(field.values.begin(), field.values.end());
  out.set_max(field.max);
  out.set_owner_only(field.owner_only);
}

}  // namespace

void write_declarations(const session::Declarations& declared, v1::GameDeclarations& out) {
  for (int index = 0; const session::ButtonDeclaration& button : declared.buttons) {
    auto& written = with_names(button, out.add_buttons());
    written.set_bit(1U << index++);
    written.set_key(button.key);
  }
  for (int index = 0; const session::KindDeclaration& kind : declared.kinds) {
    auto& written = with_names(kind, out.add_kinds());
    written.set_number(first_game_kind + index++);
    written.set_colour(kind.colour);
    written.set_radius(kind.radius);
    written.set_height(kind.height);
    written.set_interactive(kind.interactive);
  }
  for (int index = 0; const session::FieldDeclaration& field : declared.fields)
    write_declared_field(field, index++, with_names(field, out.add_fields()));
  for (std::size_t index = 0; const session::CueDeclaration& cue : declared.cues) {
    auto& written = with_names(cue, out.add_cues());
    written.set_number(static_cast<std::uint32_t>(session::game_cue(index++)));
    written.set_colour(cue.colour);
    written.set_radius(cue.radius);
  }
}

session::Declarations read_declarations(const v1::GameDeclarations& game) {
  session::Declarations declared;
  for (const auto& button : game.buttons())
    declared.buttons.push_back({button.name(), button.label(), button.key()});
  for (const auto& kind : game.kinds()) {
    declared.kinds.push_back(
        {kind.name(), kind.label(), kind.colour(), kind.radius(), kind.height(), kind.interactive()});
  }
  for (const DeclaredField& field : game.fields()) {
    declared.fields.push_back({field.name(),
                               field.label(),
                               {field.of().begin(), field.of().end()},
                               known_value(field.type(), session::FieldType::countdown),
                               {field.values().begin(), field.values().end()},
                               field.max(),
                               field.owner_only()});
  }
  for (const auto& cue : game.cues())
    declared.cues.push_back({cue.name(), cue.label(), cue.colour(), cue.radius()});
  const auto cut = [](auto& list, std::size_t max) { list.resize(std::min(list.size(), max)); };
  cut(declared.buttons, session::max_game_buttons);
  cut(declared.kinds, session::max_game_kinds);
  cut(declared.fields, session::max_game_fields);
  cut(declared.cues, session::max_game_cues);
  return declared;
}

void write_goals(std::span<const session::GameGoal> goals, v1::RunState& out) {
  for (const auto& [id, text, position, radius, ends_at] : goals) {
    v1::RunState::Goal& goal = *out.add_goals();
    goal.set_id(id);
    goal.set_text(text);
    if (position) write_vector(*position, *goal.mutable_position());
    goal.set_radius(radius);
    goal.set_ends_at_tick(ends_at.value_or(Ticks{}).count());
  }
}

std::vector<session::GameGoal> read_goals(const v1::RunState& run) {
  std::vector<session::GameGoal> goals;
  for (const v1::RunState::Goal& goal : run.goals()) {
    session::GameGoal& read = goals.emplace_back(session::GameGoal{goal.id(), goal.text()});
    if (goal.has_position()) read.position = {goal.position().x(), goal.position().y(), goal.position().z()};
    read.radius = goal.radius();
    if (goal.ends_at_tick() > 0) read.ends_at = Ticks(goal.ends_at_tick());
  }
  return goals;
}

}  // namespace packraid::wire
