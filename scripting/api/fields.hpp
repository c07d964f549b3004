#pragma once

#include "scripting/api/call.hpp"

// A game's declared fields, as scripts read and write them.
namespace packraid::scripting::api {

bool has_field(const Run& run, const EntityObject& entity, std::size_t field);
void push_field(Run& run, EntityId id, std::size_t field);
/// Does nothing to an entity that is gone.
void write_field(Call& call, std::size_t field);
/// As the language server writes it.
std::string type_of(const session::FieldDeclaration& field);

}  // namespace packraid::scripting::api
