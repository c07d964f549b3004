#pragma once

#include <optional>
#include <span>
#include <string>

#include "content/levels/level_file.hpp"
#include "content/levels/solids.hpp"

namespace packraid::content {

/// Stands the door on the floor and, if it has no size, makes it fill its doorway. Else says why it cannot.
std::optional<std::string> fit_door(const Solids& solids, WrittenDoor& written);

/// How one of the doors fails to close its doorway, if it does. Two leaves may share one.
std::optional<std::string> gap_around(const Solids& solids, std::span<const world::Door> doors,
                                      std::size_t index);

}  // namespace packraid::content
