#include "content/files/scratch.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::content {

Result<std::filesystem::path> make_temporary_folder(std::string_view purpose) {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error)
    return fail("CANNOT_WRITE", "there is no folder for temporary files; check TMPDIR: {}", error.message());
  std::string path = std::filesystem::absolute(parent / fmt::format("packraid-{}-XXXXXX", purpose));
  if (mkdtemp(path.data()) != nullptr) return std::filesystem::path(path);
  return fail("CANNOT_WRITE", "cannot make the folder {}: {}", in_quotes(path), std::strerror(errno));
}

Scratch::Scratch() {
  const Result<std::filesystem::path> made = make_temporary_folder("scratch");
  if (!made) throw std::runtime_error(made.error().message);
  path_ = *made;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace packraid::content
