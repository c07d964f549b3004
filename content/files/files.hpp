#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::content {

/// The bytes of a regular file of at most `most_bytes`.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t most_bytes);

/// Creates or replaces a file, and the folders above it.
Status write_file(const std::filesystem::path& path, std::string_view bytes);

/// Data that ships with the program: "content" is the default game.
std::filesystem::path shipped(std::string_view name);

}  // namespace packraid::content
