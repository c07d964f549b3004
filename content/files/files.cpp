#include "content/files/files.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {

Result<std::string> read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  const std::string name = in_quotes(path.string());
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return fail(Code::not_found, "FILE_UNREADABLE", "cannot read {}: {}", name, error.message());
  if (size > most_bytes) {
    return fail(Code::invalid_argument, "FILE_TOO_LARGE", "{} has {} bytes; the limit is {}", name, size,
                most_bytes);
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
    return fail(Code::not_found, "FILE_UNREADABLE", "cannot read {}: {}", name, std::strerror(errno));
  }
  return bytes;
}

Status write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code ignored;  // If the folder cannot be made, opening the file says why.
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::ofstream file(path, std::ios::binary);
  if (file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) return {};
  return fail(Code::invalid_argument, "FILE_UNWRITABLE", "cannot write {}: {}", in_quotes(path.string()),
              std::strerror(errno));
}

std::filesystem::path shipped(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/packraid" /
         name;
}

}  // namespace packraid::content
