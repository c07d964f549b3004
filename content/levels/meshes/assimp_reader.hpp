#pragma once

#include <filesystem>
#include <string>

#include "content/levels/mesh.hpp"

namespace packraid::content {

/// Reads OBJ, FBX or glTF 1 from `bytes`, which are those of the file at `path`.
Result<Mesh> read_with_assimp(const std::filesystem::path& path, std::string bytes, bool use_node_names);

}  // namespace packraid::content
