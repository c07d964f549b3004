#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::content {

/// The bytes of a regular file of at most `max_bytes`.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Creates or replaces a file, and the folders above it.
Status write_file(const std::filesystem::path& path, std::string_view bytes);

/// What is in a folder, sorted. One that is missing is empty: whatever needs a file of it says so.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// Whether the name ends in ".toml", in any letter case. Hidden files, such as the "._easy.toml"
/// that macOS leaves beside a copy, do not count.
bool is_toml_file(const std::filesystem::path& path);

/// Those of `entries_of` that are TOML files.
std::vector<std::filesystem::path> toml_files_in(const std::filesystem::path& folder);

/// The file of the running program. It needs no /proc.
const std::filesystem::path& program_path();

/// Data that ships with the program: "content" is the default game.
std::filesystem::path shipped(std::string_view name);

}  // namespace packraid::content
