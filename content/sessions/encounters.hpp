#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "content/sessions/load.hpp"

namespace packraid::content {

/// The text of the setups in which raid encounters are played live, by `encounter_file`.
using EncounterSetups = std::map<std::string, std::string>;

/// "encounters/aggressive_dog/easy.toml"
std::string encounter_file(std::string_view threat, std::string_view difficulty);

/// The TOML files under `folder`/encounters, by `encounter_file` of their folder and name. Of two with the
/// same, the later in order of paths.
std::map<std::string, std::filesystem::path> encounter_files(const std::filesystem::path& folder);

/// Reads and checks every setup under `folder`/encounters, which need not exist.
EncounterSetups load_encounter_setups(const std::filesystem::path& folder, const SessionContent& base,
                                      Problems& problems);

}  // namespace packraid::content
