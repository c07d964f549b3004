#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::netsim {

enum class Subfolders : std::uint8_t { no, yes };

/// The names of the shipped "profiles" or "scenarios", sorted. The scenarios that need the datagram lane, and
/// those that are played only on request, are in subfolders.
std::vector<std::string> shipped_names(std::string_view folder, Subfolders subfolders = Subfolders::no);

/// Whether this content folder is the default game, and not a copy or a studio's own.
bool is_shipped_game(const std::filesystem::path& folder);

/// The file that a user means by a name or a path: a shipped one, or their own, which is looked for in
/// `beside`.
Result<std::filesystem::path> find_shipped_or_own(std::string_view folder, const std::string& name_or_file,
                                                  const std::filesystem::path& beside = {});

}  // namespace packraid::netsim
