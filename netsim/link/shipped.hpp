#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::netsim {

/// The names of the shipped "profiles" or "scenarios", sorted.
std::vector<std::string> shipped_names(std::string_view folder);

/// Whether this content folder is the default game, and not a copy or a studio's own.
bool is_shipped_game(const std::filesystem::path& folder);

/// The file that a user means by a name or a path: a shipped one, or their own, which is looked for in
/// `beside`.
Result<std::filesystem::path> find_shipped_or_own(std::string_view folder, const std::string& name_or_file,
                                                  const std::filesystem::path& beside = {});

}  // namespace packraid::netsim
