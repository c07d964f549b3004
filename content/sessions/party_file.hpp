#pragma once

#include <filesystem>
#include <set>
#include <span>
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

/// The loadouts that were read with no error from party.toml, or from the file of a mission or an encounter.
struct LoadoutFile {
  std::filesystem::path path;  ///< Empty for those of a game with no party.toml.
  std::vector<LoadoutOption> loadouts;
};

/// Warns of each locked loadout that is not among those `sold`, and of each of those that no file locks.
void warn_of_mismatched_locks(std::span<const LoadoutFile> files, const std::set<std::string>& sold,
                              Problems& problems);

}  // namespace packraid::content
