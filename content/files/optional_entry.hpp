#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "content/files/problems.hpp"

namespace packraid::content {

/// The file or folder in `folder` with this lower-case name in any letter case: nothing else would tell the
/// user that an optional one was passed over. Two such are an error.
std::optional<std::filesystem::path> find_optional_entry(const std::filesystem::path& folder,
                                                         std::string_view name, Problems& problems);

/// Reports that `second` has the name of `first` but for letter case.
void report_same_name(const std::filesystem::path& first, const std::filesystem::path& second,
                      Problems& problems);

}  // namespace packraid::content
