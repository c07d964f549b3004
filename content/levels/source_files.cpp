#include "content/levels/source_files.hpp"

#include "content/levels/level_file.hpp"
#include "content/levels/mesh.hpp"
#include "sim/core/try.hpp"

namespace packraid::content {

Result<std::vector<std::filesystem::path>> level_source_files(const std::filesystem::path& level) {
  Problems problems;
  const LevelFile file = read_level_file(level, problems);
  TRY(problems.status("BAD_LEVEL"));
  const Mesh mesh = TRY(read_mesh(file.mesh, file.use_node_names));
  std::vector<std::filesystem::path> files{level};
  if (file.mesh != level) files.push_back(file.mesh);
  files.insert(files.end(), mesh.buffer_files.begin(), mesh.buffer_files.end());
  return files;
}

}  // namespace packraid::content
