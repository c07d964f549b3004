#include "console/server/guard.hpp"

#include <algorithm>
#include <cctype>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::console {
namespace {

constexpr std::size_t least_token_bytes = 16;
constexpr std::size_t most_token_bytes = 512;
constexpr std::string_view play_method = "/packraid.v1.SessionService/Play";

/// Takes as long wherever the first difference is.
bool same_secret(std::string_view given, std::string_view secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

bool fits_token(unsigned char c) {
  return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '~';
}

}  // namespace

bool is_loopback(std::string_view address) {
  const std::string host =
      lower_case(address.ends_with(']') ? address : address.substr(0, address.rfind(':')));
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

Status check_token_strength(std::string_view token) {
  if (token.empty()) {
    return Error{Code::invalid_argument, "NO_ADMIN_TOKEN",
                 "outside --dev, --admin needs an operator's token: set PACKRAID_ADMIN_TOKEN or give "
                 "--admin-token-file. `openssl rand -hex 24` makes one"};
  }
  if (token.size() >= least_token_bytes && token.size() <= most_token_bytes &&
      std::ranges::all_of(token, fits_token))
    return {};
  return fail(Code::invalid_argument, "BAD_ADMIN_TOKEN",
              "the operator's token must have {} to {} characters, each a letter, a digit or one of - _ . ~",
              least_token_bytes, most_token_bytes);
}

Status Guard::check_site(std::string_view host, std::string_view origin) const {
  // A site can point its own name at 127.0.0.1, and its pages then pass for ours.
  if (token_.empty() && !is_loopback(host)) {
    return fail(Code::permission_denied, "BAD_HOST",
                "under --dev the console answers to localhost, and not to {}", in_quotes(host));
  }
  const std::string own = lower_case(host);
  const std::string from = lower_case(origin);
  if (from.empty() || from == "http://" + own || from == "https://" + own) return {};
  return fail(Code::permission_denied, "BAD_ORIGIN", "a page from {} may not use the console at {}",
              in_quotes(origin), in_quotes(host));
}

Status Guard::check_caller(std::string_view method, std::string_view token) const {
  if (token_.empty() || method == play_method || same_secret(token, token_)) return {};
  return Error{Code::unauthenticated, "BAD_TOKEN",
               token.empty() ? "this call needs the operator's token" : "that is not the operator's token"};
}

}  // namespace packraid::console
