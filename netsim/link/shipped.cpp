#include "netsim/link/shipped.hpp"

#include <algorithm>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::netsim {

namespace fs = std::filesystem;

std::vector<std::string> shipped_names(std::string_view folder) {
  std::error_code ignored;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(content::shipped(folder), ignored)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

bool is_shipped_game(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::equivalent(folder, content::shipped("content"), ignored);
}

Result<fs::path> find_shipped_or_own(std::string_view folder, const std::string& name_or_file,
                                     const fs::path& beside) {
  const std::vector<std::string> known = shipped_names(folder);
  const std::string name = lower_case(name_or_file);
  if (std::ranges::binary_search(known, name)) return content::shipped(folder) / (name + ".toml");
  if (std::error_code ignored; fs::exists(beside / name_or_file, ignored)) return beside / name_or_file;
  return fail("NOT_FOUND", "{} is neither a file nor one of the shipped {}{}", in_quotes(name_or_file),
              folder, suggest(name_or_file, known));
}

}  // namespace packraid::netsim
