#pragma once

#include <functional>
#include <map>
#include <string>

#include "console/server/guard.hpp"
#include "services/common/router.hpp"

namespace packraid::console {

struct Page {
  std::string type;
  std::string body;
};

/// What the admin port serves, and to whom.
struct Site {
  Guard guard;
  std::map<std::string, Page, std::less<>> pages;  ///< By path.
  std::function<bool()> healthy;
  std::function<const services::Router&(const std::string& method)> router_for;
};

}  // namespace packraid::console
