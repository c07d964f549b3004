#include "content/files/files.hpp"

#include <sys/auxv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "content/files/held_files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::content {

Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const std::string name = in_quotes(path.string());
  const std::string* held = nullptr;
  if (const HeldFiles* files = HeldFiles::in_force()) held = TRY(files->find(path));
  std::error_code error;
  const std::uintmax_t size = held != nullptr ? held->size() : std::filesystem::file_size(path, error);
  if (error) return fail("FILE_UNREADABLE", "cannot read {}: {}", name, error.message());
  if (size > max_bytes) {
    return fail("FILE_TOO_LARGE", "{} has {} bytes; the limit is {}", name, size, max_bytes);
  }
  if (held != nullptr) return *held;
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    return fail("FILE_UNREADABLE", "cannot read {}: {}", name, std::strerror(errno));
  }
  return bytes;
}

Status write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code ignored;  // If the folder cannot be made, opening the file says why.
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::ofstream file(path, std::ios::binary);
  if (file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) return {};
  return fail("FILE_UNWRITABLE", "cannot write {}: {}", in_quotes(path.string()), std::strerror(errno));
}

std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::error_code missing;
  std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(folder, missing), {});
  std::ranges::sort(entries);
  return entries;
}

bool is_toml_file(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".toml" && !path.filename().string().starts_with('.');
}

std::vector<std::filesystem::path> toml_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files = entries_of(folder);
  std::erase_if(files, [](const std::filesystem::path& file) { return !is_toml_file(file); });
  return files;
}

const std::filesystem::path& program_path() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands over an address as a number.
  static const auto path = std::filesystem::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
  return path;
}

std::filesystem::path shipped(std::string_view name) {
  return program_path().parent_path().parent_path() / "share/packraid" / name;
}

}  // namespace packraid::content
