#include "console/server/guard.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::console {

bool is_loopback(std::string_view address) {
  const std::string host =
      lower_case(address.ends_with(']') ? address : address.substr(0, address.rfind(':')));
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

Status check_site(std::string_view host, std::string_view origin, bool dev) {
  // A site can point its own name at 127.0.0.1, and its pages then pass for ours.
  if (dev && !is_loopback(host)) {
    return fail(Code::permission_denied, "BAD_HOST",
                "under --dev the console answers to localhost, and not to {}", in_quotes(host));
  }
  const std::string own = lower_case(host);
  const std::string from = lower_case(origin);
  if (from.empty() || from == "http://" + own || from == "https://" + own) return {};
  return fail(Code::permission_denied, "BAD_ORIGIN", "a page from {} may not use the console at {}",
              in_quotes(origin), in_quotes(host));
}

}  // namespace packraid::console
