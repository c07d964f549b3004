#pragma once

#include <string_view>

#include "services/common/caller.hpp"

namespace google::protobuf {
class Descriptor;
class FieldDescriptor;
class Message;
class MethodDescriptor;
}  // namespace google::protobuf

namespace packraid::services {

/// What the protos say of "/packraid.v1.RaidService/GetRaid" or the like. Null if none declares it.
const google::protobuf::MethodDescriptor* find_call(std::string_view route);

/// The field of a request in which a player must name its own hideout. Null for none.
using OwnerField = const google::protobuf::FieldDescriptor*;

/// The `owner_field` of the call's option `call_policy`. Null also if the request has no such single string.
OwnerField owner_field_of(const google::protobuf::MethodDescriptor& call);

/// Fails with NOT_YOURS if a player names a hideout other than its own.
Status check_owner(const Caller& caller, const google::protobuf::Message& request, OwnerField owner);

}  // namespace packraid::services
