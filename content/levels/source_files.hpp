#pragma once

#include <filesystem>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::content {

/// The level file if `level` is one, then its mesh, then the buffers that hold a glTF's geometry; each once,
/// and as the loader opens it. Reads the mesh, but bakes nothing.
Result<std::vector<std::filesystem::path>> level_source_files(const std::filesystem::path& level);

}  // namespace packraid::content
