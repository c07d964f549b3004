#pragma once

#include "scripting/api/run.hpp"

namespace packraid::scripting::api {

/// Gives a new Lua state all that is in the table. It may raise.
void install(Run& run);

/// What to say of `on.tick = f` or `game.mine = 1`.
std::string why_not_assignable(const Class& library, std::string_view name);

}  // namespace packraid::scripting::api
