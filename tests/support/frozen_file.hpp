#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>

namespace packraid::testing {

/// A path at which opening blocks until the test lets it go on, as on a disk that is frozen. It is a named
/// pipe.
class FrozenFile {
 public:
  explicit FrozenFile(std::filesystem::path path) : path_(std::move(path)) {
    if (mkfifo(path_.c_str(), S_IRUSR | S_IWUSR) != 0) throw std::runtime_error("cannot make a named pipe");
  }

  const std::filesystem::path& path() const { return path_; }

  /// All that is written to it, once its writer has closed it.
  std::string thaw() const {
    std::ostringstream bytes;
    bytes << std::ifstream(path_, std::ios::binary).rdbuf();
    return bytes.str();
  }

 private:
  std::filesystem::path path_;
};

}  // namespace packraid::testing
