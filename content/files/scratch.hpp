#pragma once

#include <filesystem>

namespace packraid::content {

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
