#pragma once

#include <functional>
#include <map>
#include <string>

#include "services/common/router.hpp"

namespace packraid::console {

struct Page {
  std::string type;
  std::string body;
};

/// What the admin port serves.
struct Site {
  bool dev = false;
  std::size_t max_message_bytes = 0;
  std::size_t max_calls = 0;
  std::map<std::string, Page, std::less<>> pages;  ///< By path.
  std::function<bool()> healthy;
  std::function<std::string()> metrics;
  std::function<const services::Router&(const std::string& method)> router_for;
};

}  // namespace packraid::console
