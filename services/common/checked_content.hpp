#pragma once

#include <functional>
#include <string>
#include <vector>

namespace packraid::services {

/// One service's content, read and found sound, but not in force yet.
struct CheckedContent {
  int target_count = 0;
  int mission_count = 0;
  std::vector<std::string> warnings;
  std::function<void()> put_in_force;  ///< It cannot fail.
};

}  // namespace packraid::services
