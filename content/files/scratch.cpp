#include "content/files/scratch.hpp"

#include <cerrno>
#include <cstdlib>
#include <string>

namespace packraid::content {

Scratch::Scratch() {
  std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path() / "packraid-XXXXXX");
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace packraid::content
