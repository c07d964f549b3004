#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "content/files/problems.hpp"
#include "content/sessions/party_rules.hpp"

namespace packraid::content {

/// Reads `folder`/sessions/party.toml, which need not exist. Loadouts may name the `weapons`, or any if that
/// is empty because the files that define them are broken.
PartyRules load_party_rules(const std::filesystem::path& folder, const std::vector<std::string>& weapons,
                            Problems& problems);

}  // namespace packraid::content
