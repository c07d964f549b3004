#include "services/transport/web/connect_error.hpp"

#include <absl/strings/escaping.h>

#include <nlohmann/json.hpp>

#include "packraid/v1/console.pb.h"
#include "services/common/code_names.hpp"
#include "services/transport/http/json_codec.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

/// Connect has gRPC's codes, and spells one of them the American way.
std::string connect_name(Code code) {
  return code == Code::cancelled ? "canceled" : lower_case(code_name(code));
}

int http_status(Code code) {
  switch (code) {
    case Code::invalid_argument:
    case Code::failed_precondition:
    case Code::out_of_range:
      return 400;
    case Code::unauthenticated:
      return 401;
    case Code::permission_denied:
      return 403;
    case Code::not_found:
      return 404;
    case Code::already_exists:
    case Code::aborted:
      return 409;
    case Code::resource_exhausted:
      return 429;
    case Code::cancelled:
      return 499;
    case Code::unimplemented:
      return 501;
    case Code::unavailable:
      return 503;
    case Code::deadline_exceeded:
      return 504;
    default:
      return 500;
  }
}

nlohmann::ordered_json error_object(const Error& error) {
  const v1::CallFailure failure = failure_of(error);
  std::string base64 = absl::Base64Escape(failure.error().SerializeAsString());
  std::erase(base64, '=');  // The protocol wants no padding.
  const nlohmann::ordered_json detail{
      {"type", failure.error().GetTypeName()}, {"value", base64}, {"debug", {{"reason", error.reason}}}};
  return {{"code", connect_name(error.code)},
          {"message", error.reason + ": " + error.message},
          {"details", nlohmann::ordered_json::array({detail})}};
}

std::string json_text(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace

HttpResponse connect_error(const Error& error, std::optional<int> status) {
  HttpResponse response{.status = status.value_or(http_status(error.code)),
                        .body = json_text(error_object(error)),
                        .content_type = "application/json",
                        .headers = {{"packraid-reason", error.reason}}};
  if (error.code == Code::unauthenticated) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

HttpResponse connect_stream_error(const Error& error, std::string content_type) {
  constexpr char end_of_stream = 2;
  const std::string message = json_text({{"error", error_object(error)}});
  std::string envelope(1, end_of_stream);
  for (const unsigned shift : {24U, 16U, 8U, 0U}) envelope += static_cast<char>(message.size() >> shift);
  return {.body = envelope + message,
          .content_type = std::move(content_type),
          .headers = {{"packraid-reason", error.reason}}};
}

}  // namespace packraid::services
