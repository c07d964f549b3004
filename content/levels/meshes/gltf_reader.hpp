#pragma once

#include <filesystem>
#include <string_view>

#include "content/levels/mesh.hpp"

namespace packraid::content {

/// Reads a .gltf or .glb file from `bytes`, which are those of the file at `path`.
Result<Mesh> read_gltf(const std::filesystem::path& path, std::string_view bytes, bool use_node_names);

}  // namespace packraid::content
