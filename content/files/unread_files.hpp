#pragma once

#include <filesystem>
#include <span>

#include "content/files/problems.hpp"

namespace packraid::content {

/// Warns of what lies in `folder` and looks like content, but is neither among the files that `problems` has
/// noted nor in `wanted`, and gives the nearest name that is. A folder that holds nothing wanted is named
/// once. Notes, textures and editors' own files are passed over.
///
/// After errors, meshes are passed over too, as the file that names one may not have been read.
void warn_of_unread_files(const std::filesystem::path& folder, std::span<const std::filesystem::path> wanted,
                          Problems& problems);

}  // namespace packraid::content
