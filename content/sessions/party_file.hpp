#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "content/files/problems.hpp"
#include "content/files/toml.hpp"
#include "content/sessions/party_rules.hpp"

namespace packraid::content {

/// `table` is `[loadouts]`. New ids come after the `loadouts` that there are, and the others are changed key
/// by key. `weapons` is as below.
void read_loadouts(const Table& table, const std::vector<std::string>& weapons,
                   std::vector<LoadoutOption>& loadouts);

/// Reads `folder`/sessions/party.toml, which need not exist. Loadouts may name the `weapons`, or any if that
/// is empty because the files that define them are broken.
PartyRules load_party_rules(const std::filesystem::path& folder, const std::vector<std::string>& weapons,
                            Problems& problems);

/// Warns of each locked loadout that is not among those `sold`, and of each of those that is not locked.
/// `party` must have been read from `folder` with no error.
void warn_of_mismatched_locks(const std::filesystem::path& folder, const PartyRules& party,
                              const std::set<std::string>& sold, Problems& problems);

}  // namespace packraid::content
