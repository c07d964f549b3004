#include "services/transport/http/json_codec.hpp"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <memory>

#include "packraid/v1/console.pb.h"
#include "services/common/call_options.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

namespace pb = google::protobuf;

pb::util::TypeResolver* resolver() {
  static const std::unique_ptr<pb::util::TypeResolver> types(
      pb::util::NewTypeResolverForDescriptorPool("", pb::DescriptorPool::generated_pool()));
  return types.get();
}

}  // namespace

Result<JsonCodec> JsonCodec::for_method(const std::string& method) {
  const pb::MethodDescriptor* found = find_call(method);
  if (found == nullptr) return fail("UNKNOWN_METHOD", "{} is not served here", in_quotes(method));
  JsonCodec codec;
  codec.request_type_ = found->input_type()->full_name();
  codec.reply_type_ = found->output_type()->full_name();
  codec.is_unary_ = !found->client_streaming() && !found->server_streaming();
  return codec;
}

Result<std::string> JsonCodec::read_request(const std::string& json) const {
  std::string bytes;
  const auto status = pb::util::JsonToBinaryString(resolver(), "/" + request_type_, json, &bytes);
  if (status.ok()) return bytes;
  return fail("MALFORMED_REQUEST", "the request is not a {} in JSON: {}", request_type_,
              in_quotes(status.message().as_string()));
}

Result<std::string> JsonCodec::write_reply(const std::string& bytes) const {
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
