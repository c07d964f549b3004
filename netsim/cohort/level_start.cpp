#include "netsim/cohort/level_start.hpp"

#include <fmt/core.h>

#include "content/files/files.hpp"
#include "content/files/toml_draft.hpp"
#include "content/levels/source_files.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {

Result<std::filesystem::path> write_level_with_start(const std::filesystem::path& level, Vec3 start,
                                                     const std::filesystem::path& folder) {
  constexpr std::size_t max_level_file_bytes = std::size_t{16} << 20U;
  const std::vector<std::filesystem::path> files = TRY(content::level_source_files(level));
  const bool is_level_file = lower_case(level.extension().string()) == ".toml";
  content::TomlDraft draft(is_level_file ? TRY(content::read_file(level, max_level_file_bytes)) : "");
  draft.merge("");
  draft.set("", "mesh", std::filesystem::absolute(files.at(is_level_file ? 1 : 0)).string());
  draft.erase("start");
  const std::filesystem::path file = folder / (level.stem().string() + ".toml");
  TRY(content::write_file(
      file, fmt::format("start = [{}, {}, {}]\n{}\n", start.x, start.y, start.z, draft.text())));
  return file;
}

}  // namespace packraid::netsim
