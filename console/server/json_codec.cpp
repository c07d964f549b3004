#include "console/server/json_codec.hpp"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <algorithm>
#include <memory>

#include "packraid/v1/console.pb.h"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::console {
namespace {

namespace pb = google::protobuf;

pb::util::TypeResolver* resolver() {
  static const std::unique_ptr<pb::util::TypeResolver> types(
      pb::util::NewTypeResolverForDescriptorPool("", pb::DescriptorPool::generated_pool()));
  return types.get();
}

}  // namespace

Result<JsonCodec> JsonCodec::for_method(const std::string& method) {
  std::string name = method.substr(1);
  std::ranges::replace(name, '/', '.');
  const pb::MethodDescriptor* found = pb::DescriptorPool::generated_pool()->FindMethodByName(name);
  if (found == nullptr) return fail("UNKNOWN_METHOD", "{} is not served here", in_quotes(method));
  JsonCodec codec;
  codec.request_type_ = found->input_type()->full_name();
  codec.reply_type_ = found->output_type()->full_name();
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

std::string failure_json(const Error& error) {
  v1::CallFailure failure;
  failure.mutable_error()->set_code(static_cast<std::uint32_t>(error.code));
  failure.mutable_error()->set_reason(error.reason);
  failure.mutable_error()->set_message(error.message);
  std::string json;
  std::ignore = pb::util::MessageToJsonString(failure, &json);  // The close frame carries the reason too.
  return json;
}

}  // namespace packraid::console
