#include "services/transport/web/connect.hpp"

#include <absl/strings/str_split.h>

#include <charconv>

#include "services/transport/connections/inflate.hpp"
#include "services/transport/http/json_codec.hpp"
#include "services/transport/web/connect_error.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

constexpr const char* json_type = "application/json";
constexpr const char* protobuf_type = "application/proto";
/// The port does not notice a client that leaves in mid-call, so every call has a deadline.
constexpr Millis max_call_time = std::chrono::minutes(2);

/// Without its parameters. Empty if it names a character set other than UTF-8.
std::string media_type(std::string_view content_type) {
  std::string lower = lower_case(content_type);
  std::erase_if(lower, [](char c) { return c == ' ' || c == '\t' || c == '"'; });
  const std::vector<std::string> parts = absl::StrSplit(lower, ';');
  for (const std::string& part : parts) {
    if (part.starts_with("charset=") && part != "charset=utf-8" && part != "charset=utf8") return {};
  }
  return parts.front();
}

Result<Millis> call_timeout(std::string_view header) {
  constexpr std::size_t max_digits = 10;
  if (header.empty()) return max_call_time;
  std::int64_t ms = 0;
  if (header.size() <= max_digits && std::from_chars(header.begin(), header.end(), ms).ptr == header.end() &&
      ms > 0)
    return std::min(Millis(ms), max_call_time);
  return fail("BAD_REQUEST", "Connect-Timeout-Ms is a positive number of up to {} digits, and not {}",
              max_digits, in_quotes(header));
}

Result<bool> is_gzip(std::string_view content_encoding) {
  const std::string encoding = lower_case(content_encoding);
  if (encoding.empty() || encoding == "identity" || encoding == "gzip") return encoding == "gzip";
  return fail("UNSUPPORTED_ENCODING", "Content-Encoding is gzip or identity, and not {}",
              in_quotes(content_encoding));
}

Result<std::string> gunzip(const std::string& body, int max_bytes) {
  if (body.empty()) return body;
  if (std::optional<std::string> inflated = TRY(inflate_request(body, max_bytes)))
    return *std::move(inflated);
  return fail("MALFORMED_REQUEST", "the body is not gzip, which its Content-Encoding says it is");
}

Result<PostRoute> post_route(const HttpRequest& request, const Router& router, const JsonCodec& codec,
                             bool json) {
  // Generated clients send the version, and a person with curl need not.
  if (const std::string_view version = request.header("connect-protocol-version");
      !version.empty() && version != "1")
    return fail("BAD_REQUEST", "Connect-Protocol-Version is 1, and not {}", in_quotes(version));
  const Millis timeout = TRY(call_timeout(request.header("connect-timeout-ms")));
  const bool gzip = TRY(is_gzip(request.header("content-encoding")));

  const auto read_request = [=](std::string body, int max_bytes) -> Result<std::string> {
    if (gzip) body = TRY(gunzip(body, max_bytes));
    return json ? codec.read_request(body) : std::move(body);
  };
  const auto write_response = [=](const Result<std::string>& reply) {
    Result<std::string> body = reply && json ? codec.write_reply(*reply) : reply;
    if (!body) return connect_error(body.error());
    return HttpResponse{.body = *std::move(body), .content_type = json ? json_type : protobuf_type};
  };
  return PostRoute{&router, request.path, timeout, read_request, write_response};
}

HttpResponse refuse_stream(const std::string& method, const std::string& type) {
  const Error error =
      fail("NOT_UNARY", "this call is a stream, which a POST cannot carry here; open a WebSocket at {}{}",
           socket_prefix, method);
  const bool asked_for_stream = type == "application/connect+json" || type == "application/connect+proto";
  return asked_for_stream ? connect_stream_error(error, type) : connect_error(error, 415);
}

HttpResponse with_header(HttpResponse response, std::string name, std::string value) {
  response.headers.emplace_back(std::move(name), std::move(value));
  return response;
}

}  // namespace

HttpAnswer answer_connect(const HttpRequest& request, const Router& router) {
  if (!router.methods().contains(request.path)) {
    return connect_error(
        fail("UNKNOWN_METHOD", "{} is not served here; a call is POST /packraid.v1.SERVICE/METHOD",
             in_quotes(request.path)),
        404);
  }
  if (request.method != "POST") {
    const Error error =
        fail("BAD_REQUEST", "a call is made by POST, and not by {}", in_quotes(request.method));
    return with_header(connect_error(error, 405), "Allow", "POST, OPTIONS");
  }
  const Result<JsonCodec> codec = JsonCodec::for_method(request.path);
  if (!codec) return connect_error(codec.error(), 404);
  const std::string type = media_type(request.header("content-type"));
  if (!codec->is_unary()) return refuse_stream(request.path, type);
  if (type != json_type && type != protobuf_type) {
    const Error error = fail("UNSUPPORTED_ENCODING", "Content-Type is {} in UTF-8, or {}, and not {}",
                             json_type, protobuf_type, in_quotes(request.header("content-type")));
    return with_header(connect_error(error, 415), "Accept-Post",
                       fmt::format("{}, {}", json_type, protobuf_type));
  }
  Result<PostRoute> route = post_route(request, router, *codec, type == json_type);
  if (!route) return with_header(connect_error(route.error()), "Accept-Encoding", "gzip");
  return *std::move(route);
}

}  // namespace packraid::services
