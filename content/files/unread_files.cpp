#include "content/files/unread_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "content/files/files.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

namespace fs = std::filesystem;

constexpr int max_folder_depth = 8;
constexpr std::size_t max_folder_entries = 20'000;

/// "enemies.toml.txt" is how Windows saves a file whose ending it hides.
constexpr std::array<std::string_view, 4> text_endings{".toml", ".toml.txt", ".tml", ".lua.txt"};
constexpr std::array<std::string_view, 4> mesh_endings{".obj", ".gltf", ".glb", ".fbx"};

class UnreadFiles {
 public:
  explicit UnreadFiles(Problems& problems) : problems_(problems), after_errors_(problems.error_count() > 0) {}

  void want(const fs::path& file) {
    std::error_code error;
    for (fs::path path = fs::absolute(file, error).lexically_normal(); path.has_relative_path();
         path = path.parent_path()) {
      wanted_[path.parent_path()].insert(path.filename().string());
    }
  }

  void search(const fs::path& folder, int depth) {
    std::error_code error;
    const std::set<std::string>& names =
        wanted_[(fs::absolute(folder, error) / "").lexically_normal().parent_path()];
    for (const fs::path& entry : next_entries(folder, depth)) {
      const std::string name = entry.filename().string();
      const bool is_folder = fs::is_directory(entry, error);
      if (names.contains(name)) {
        if (is_folder) search(entry, depth + 1);
      } else if (is_content(entry, depth)) {
        const std::vector<std::string> known(names.begin(), names.end());
        problems_.warn({entry.string()},
                       fmt::format("{} is never used{}", is_folder ? "what is in this folder" : "this file",
                                   suggest(name, known)));
      }
    }
  }

  bool gave_up() const { return entries_seen_ > max_folder_entries; }

 private:
  std::vector<fs::path> next_entries(const fs::path& folder, int depth) {
    if (depth > max_folder_depth || gave_up()) return {};
    std::vector<fs::path> entries = entries_of(folder);
    std::erase_if(entries, [](const fs::path& entry) { return entry.filename().string().starts_with('.'); });
    entries_seen_ += entries.size();
    return entries;
  }

  bool is_content(const fs::path& entry, int depth) {
    if (std::error_code error; fs::is_directory(entry, error)) {
      return std::ranges::any_of(next_entries(entry, depth + 1),
                                 [&](const fs::path& inner) { return is_content(inner, depth + 1); });
    }
    const std::string name = lower_case(entry.filename().string());
    const auto ends_name = [&](std::string_view ending) { return name.ends_with(ending); };
    return std::ranges::any_of(text_endings, ends_name) ||
           (!after_errors_ && std::ranges::any_of(mesh_endings, ends_name));
  }

  Problems& problems_;
  bool after_errors_;
  std::map<fs::path, std::set<std::string>> wanted_;  ///< Names, by their folder.
  std::size_t entries_seen_ = 0;
};

}  // namespace

void warn_of_unread_files(const fs::path& folder, std::span<const fs::path> wanted, Problems& problems) {
  UnreadFiles files(problems);
  for (const fs::path& file : wanted) files.want(file);
  for (const std::string& file : problems.files()) files.want(file);
  files.search(folder, 0);
  if (files.gave_up()) {
    problems.warn({folder.string()},
                  fmt::format("only the first {} files were searched for unused ones", max_folder_entries));
  }
}

}  // namespace packraid::content
