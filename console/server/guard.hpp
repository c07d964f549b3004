#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

namespace packraid::console {

/// Whether HOST or HOST:PORT names this machine without a lookup that someone else could answer.
bool is_loopback(std::string_view address);

struct Origin {
  std::string scheme;  ///< "http" or "https"
  std::string host;    ///< In lower case.
  int port = 0;        ///< The scheme's own if none was written.

  bool operator==(const Origin&) const = default;
};

/// From such as "https://Ops.example.com:8443", which may end in a slash.
std::optional<Origin> parse_origin(std::string_view text);

/// Any may be empty.
struct SiteHeaders {
  std::string_view host;
  std::string_view origin;
  std::string_view forwarded_host;
};

struct SiteRules {
  bool dev = false;              ///< No token protects the port, so it must be reached by a loopback name.
  std::optional<Origin> origin;  ///< Is let in whatever `Host` says.
};

/// Refuses a request that another site's page made, and says what would let it in.
Status check_site(const SiteHeaders& headers, const SiteRules& rules);

}  // namespace packraid::console
