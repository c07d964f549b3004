#include "console/server/guard.hpp"

#include <charconv>
#include <cstdint>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::console {
namespace {

bool has_port(std::string_view host) {
  return !host.ends_with(']') && host.find(':') != std::string_view::npos;
}

/// Whether `host`, a header, names `origin`. It has no scheme, since a proxy may have added TLS.
bool names_origin(std::string_view host, const Origin& origin) {
  return parse_origin(origin.scheme + "://" + std::string(host)) == origin;
}

bool is_own_origin(const Origin& origin, const SiteHeaders& headers, const SiteRules& rules) {
  if (origin == rules.origin || names_origin(headers.host, origin)) return true;
  if (rules.dev) return false;
  // A page can set neither header. nginx's $host has no port, and a page on another port still needs a token.
  const auto passes_on = [&](std::string_view host) {
    return has_port(host) ? names_origin(host, origin) : lower_case(host) == origin.host;
  };
  return passes_on(headers.host) ||
         passes_on(trimmed(headers.forwarded_host.substr(0, headers.forwarded_host.find(','))));
}

}  // namespace

bool is_loopback(std::string_view address) {
  const std::string host =
      lower_case(address.ends_with(']') ? address : address.substr(0, address.rfind(':')));
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

std::optional<Origin> parse_origin(std::string_view text) {
  const std::string lower = lower_case(text.substr(0, text.size() - (text.ends_with('/') ? 1 : 0)));
  if (!lower.starts_with("http://") && !lower.starts_with("https://")) return std::nullopt;
  Origin origin{lower.substr(0, lower.find(':')), lower.substr(lower.find(':') + 3)};
  std::uint16_t port = origin.scheme == "http" ? 80 : 443;
  if (has_port(origin.host)) {
    const std::size_t colon = origin.host.rfind(':');
    const char* end = origin.host.data() + origin.host.size();
    const auto [stop, failed] = std::from_chars(origin.host.data() + colon + 1, end, port);
    if (failed != std::errc() || stop != end) return std::nullopt;
    origin.host.resize(colon);
  }
  origin.port = port;
  if (origin.host.empty() || origin.host.find_first_of("/?#@*, ") != std::string::npos) return std::nullopt;
  return origin;
}

Status check_site(const SiteHeaders& headers, const SiteRules& rules) {
  // A site can point its own name at 127.0.0.1, and its pages then pass for ours.
  if (rules.dev && !is_loopback(headers.host) &&
      !(rules.origin && names_origin(headers.host, *rules.origin))) {
    return fail(
        "BAD_HOST",
        "under --dev the console answers to localhost, and not to {}; if that is your proxy, give its "
        "origin with --admin-origin",
        in_quotes(headers.host));
  }
  const std::optional<Origin> origin = parse_origin(headers.origin);
  if (headers.origin.empty() || (origin && is_own_origin(*origin, headers, rules))) return {};
  return fail(
      "BAD_ORIGIN",
      "a page from {} may not use the console at {}; if that is your proxy, have it pass Host on (nginx: "
      "proxy_set_header Host $http_host), or give its origin with --admin-origin",
      in_quotes(headers.origin), in_quotes(headers.host));
}

}  // namespace packraid::console
