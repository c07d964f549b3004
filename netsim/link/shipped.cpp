#include "netsim/link/shipped.hpp"

#include <map>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::netsim {
namespace {

namespace fs = std::filesystem;

std::map<std::string, fs::path> shipped_files(std::string_view folder, Subfolders subfolders) {
  std::error_code ignored;
  std::map<std::string, fs::path> files;
  const fs::path top = content::shipped(folder);
  for (const fs::path& file : fs::recursive_directory_iterator(top, ignored)) {
    if (file.extension() == ".toml" && (subfolders == Subfolders::yes || file.parent_path() == top))
      files.emplace(file.stem(), file);
  }
  return files;
}

}  // namespace

std::vector<std::string> shipped_names(std::string_view folder, Subfolders subfolders) {
  std::vector<std::string> names;
  for (const auto& [name, file] : shipped_files(folder, subfolders)) names.push_back(name);
  return names;
}

bool is_shipped_game(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::equivalent(folder, content::shipped("content"), ignored);
}

Result<fs::path> find_shipped_or_own(std::string_view folder, const std::string& name_or_file,
                                     const fs::path& beside) {
  const std::map<std::string, fs::path> files = shipped_files(folder, Subfolders::yes);
  if (const auto found = files.find(lower_case(name_or_file)); found != files.end()) return found->second;
  if (std::error_code ignored; fs::exists(beside / name_or_file, ignored)) return beside / name_or_file;
  return fail("NOT_FOUND", "{} is neither a file nor one of the shipped {}{}", in_quotes(name_or_file),
              folder, suggest(name_or_file, shipped_names(folder, Subfolders::yes)));
}

}  // namespace packraid::netsim
