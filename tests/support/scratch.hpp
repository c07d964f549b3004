#pragma once

#include <filesystem>
#include <string_view>

#include "content/files/scratch.hpp"

namespace packraid::testing {

class Scratch : public content::Scratch {
 public:
  /// Writes a file in the folder and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;
};

}  // namespace packraid::testing
