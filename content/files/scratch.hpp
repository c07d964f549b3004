#pragma once

#include <filesystem>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::content {

/// A new empty temporary folder, with `purpose` in its name. Removing it is up to the caller.
Result<std::filesystem::path> make_temporary_folder(std::string_view purpose);

/// A new empty temporary folder, removed with all it holds when this goes. Throws if none can be made.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace packraid::content
