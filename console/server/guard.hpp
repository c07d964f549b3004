#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "sim/core/result.hpp"

namespace packraid::console {

/// Whether HOST or HOST:PORT names this machine without a lookup that someone else could answer.
bool is_loopback(std::string_view address);

/// A token has 16 to 512 characters, all of which a browser can send in a WebSocket subprotocol.
Status check_token_strength(std::string_view token);

/// Who may use the admin port.
class Guard {
 public:
  /// With no token, it admits only those who reach it by a loopback name.
  explicit Guard(std::string token) : token_(std::move(token)) {}

  /// Refuses a request that another site's page made. The arguments are headers; `origin` may be empty.
  Status check_site(std::string_view host, std::string_view origin) const;
  /// Play is admitted by its ticket. Every other method needs the token.
  Status check_caller(std::string_view method, std::string_view token) const;

 private:
  std::string token_;
};

}  // namespace packraid::console
