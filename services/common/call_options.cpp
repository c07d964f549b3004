#include "services/common/call_options.hpp"

#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <string>

#include "packraid/v1/raid.pb.h"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {

const google::protobuf::MethodDescriptor* find_call(std::string_view route) {
  if (!route.starts_with('/')) return nullptr;
  std::string name(route.substr(1));
  std::ranges::replace(name, '/', '.');
  return google::protobuf::DescriptorPool::generated_pool()->FindMethodByName(name);
}

OwnerField owner_field_of(const google::protobuf::MethodDescriptor& call) {
  const std::string& name = call.options().GetExtension(v1::call_policy).owner_field();
  const auto* field = call.input_type()->FindFieldByName(name);
  const bool is_one_string = field != nullptr &&
                             field->type() == google::protobuf::FieldDescriptor::TYPE_STRING &&
                             !field->is_repeated();
  return is_one_string ? field : nullptr;
}

Status check_owner(const Caller& caller, const google::protobuf::Message& request, OwnerField owner) {
  if (owner == nullptr || caller.role != Role::player) return {};
  std::string unused_copy;
  const std::string& hideout_id = request.GetReflection()->GetStringReference(request, owner, &unused_copy);
  if (hideout_id == caller.subject) return {};
  return fail("NOT_YOURS", "this player's token is for hideout {}, and not for {}", in_quotes(caller.subject),
              hideout_id.empty() ? "all hideouts" : in_quotes(hideout_id));
}

}  // namespace packraid::services
