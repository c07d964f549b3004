#pragma once

#include <filesystem>
#include <optional>

#include "content/sessions/mission_files.hpp"

namespace packraid::content {

/// Reads one mission file of the game in `folder`. What it leaves out is as in `defaults`. Empty if it has
/// errors.
std::optional<LoadedMission> read_mission(const std::filesystem::path& path, Mission defaults,
                                          const SessionContent& base, const std::filesystem::path& folder,
                                          Problems& problems);

}  // namespace packraid::content
