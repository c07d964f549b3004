#pragma once

#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::console {

/// Whether HOST or HOST:PORT names this machine without a lookup that someone else could answer.
bool is_loopback(std::string_view address);

/// Refuses a request that another site's page made. The arguments are headers; `origin` may be empty. With
/// `dev`, when no token protects the port, it must be reached by a loopback name.
Status check_site(std::string_view host, std::string_view origin, bool dev);

}  // namespace packraid::console
