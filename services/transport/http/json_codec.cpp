#include "services/transport/http/json_codec.hpp"

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <memory>
#include <string_view>

#include "packraid/v1/console.pb.h"
#include "services/common/call_options.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

namespace pb = google::protobuf;

// Protobuf takes about a microsecond for a value, times its depth, and the port's one thread waits for it.
constexpr int max_depth = 16;
// A full roster of recruits has about 2,300 values.
constexpr int max_values = 4096;
// These come many times a second. A full batch of inputs has about 700.
constexpr int max_values_on_a_stream = 1024;

/// It knows strings in single quotes too, since protobuf does.
Status check_size(std::string_view json, int allowed_values) {
  int depth = 0;
  int values = 0;
  char quote = 0;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
      continue;
    }
    if (c == '"' || c == '\'') quote = c;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > max_depth)
      return fail("MALFORMED_REQUEST", "the JSON is nested more than {} deep", max_depth);
    if ((c == '[' || c == '{' || c == ',') && ++values > allowed_values)
      return fail("MESSAGE_TOO_LARGE", "the JSON has more than {} values", allowed_values);
  }
  return {};
}

pb::util::TypeResolver* resolver() {
  static const std::unique_ptr<pb::util::TypeResolver> types(
      pb::util::NewTypeResolverForDescriptorPool("", pb::DescriptorPool::generated_pool()));
  return types.get();
}

/// Protobuf would keep the port's thread for a tenth of a second with a full part's numbers.
std::string mesh_part_json(const v1::CollisionMeshPart& part) {
  std::string json = R"({"corners":[)";
  json.reserve(std::size_t{8} * part.corners_size());
  for (const std::int32_t number : part.corners()) {
    const fmt::format_int digits(number);
    json.append(digits.data(), digits.size()).push_back(',');
  }
  if (json.back() == ',') json.pop_back();
  return std::move(json) + "]}";
}

}  // namespace

Result<JsonCodec> JsonCodec::for_method(const std::string& method) {
  const pb::MethodDescriptor* found = find_call(method);
  if (found == nullptr) return fail("UNKNOWN_METHOD", "{} is not served here", in_quotes(method));
  JsonCodec codec;
  codec.request_type_ = found->input_type()->full_name();
  codec.reply_type_ = found->output_type()->full_name();
  codec.is_unary_ = !found->client_streaming() && !found->server_streaming();
  codec.takes_many_requests_ = found->client_streaming();
  return codec;
}

Result<std::string> JsonCodec::read_request(const std::string& json) const {
  TRY(check_size(json, takes_many_requests_ ? max_values_on_a_stream : max_values));
  std::string bytes;
  const auto status = pb::util::JsonToBinaryString(resolver(), "/" + request_type_, json, &bytes);
  if (status.ok()) return bytes;
  return fail("MALFORMED_REQUEST", "the request is not a {} in JSON: {}", request_type_,
              in_quotes(status.message().as_string()));
}

Result<std::string> JsonCodec::write_reply(const std::string& bytes) const {
  if (reply_type_ == v1::CollisionMeshPart::descriptor()->full_name()) {
    if (v1::CollisionMeshPart part; part.ParseFromString(bytes)) return mesh_part_json(part);
  }
  pb::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string json;
  const auto status = pb::util::BinaryToJsonString(resolver(), "/" + reply_type_, bytes, &json, options);
  if (status.ok()) return json;
  return fail("INTERNAL", "a {} cannot be written as JSON: {}", reply_type_, status.message().as_string());
}

v1::CallFailure failure_of(const Error& error) {
  v1::CallFailure failure;
  failure.mutable_error()->set_code(static_cast<std::uint32_t>(error.code));
  failure.mutable_error()->set_reason(error.reason);
  failure.mutable_error()->set_message(error.message);
  return failure;
}

std::string failure_json(const Error& error) {
  std::string json;
  // If this fails, the close frame still carries the reason.
  std::ignore = pb::util::MessageToJsonString(failure_of(error), &json);
  return json;
}

}  // namespace packraid::services
