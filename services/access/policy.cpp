#include "services/access/policy.hpp"

#include <google/protobuf/descriptor.h>

#include <optional>

#include "packraid/v1/raid.pb.h"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

using google::protobuf::MethodDescriptor;
using v1::CallPolicy;

constexpr unsigned bit_of(Role role) { return 1U << static_cast<unsigned>(role); }

Error unservable(std::string_view call, std::string_view why) {
  return fail("BROKEN_INVARIANT", "{} cannot be served: {}; see docs/extending.md", call, why);
}

/// These protos are gRPC's own, so they carry none of our options. Probes and tools call them with no token.
bool needs_no_token(const google::protobuf::ServiceDescriptor& service) {
  return service.full_name() == "grpc.health.v1.Health" ||
         service.full_name() == "grpc.reflection.v1alpha.ServerReflection";
}

std::optional<Role> role_from_proto(CallPolicy::Role role) {
  switch (role) {
    case CallPolicy::PLAYER:
      return Role::player;
    case CallPolicy::BACKEND:
      return Role::backend;
    case CallPolicy::SERVICE:
      return Role::service;
    case CallPolicy::OPERATOR:
      return Role::server_operator;
    default:
      return std::nullopt;
  }
}

}  // namespace

Result<Policy> declared_policy(const MethodDescriptor& call) {
  const bool streams = call.client_streaming() || call.server_streaming();
  Policy policy{.method = call.service()->name() + "/" + call.name(),
                .kind = streams ? CallKind::stream : CallKind::unary};
  if (needs_no_token(*call.service())) {
    policy.roles = bit_of(Role::unchecked);
    return policy;
  }

  const CallPolicy& declared = call.options().GetExtension(v1::call_policy);
  if (declared.roles().empty()) return unservable(policy.method, "its option call_policy names no roles");
  for (int i = 0; i < declared.roles_size(); ++i) {
    const std::optional<Role> role = role_from_proto(declared.roles(i));
    if (!role) return unservable(policy.method, "one of its roles is unspecified or unknown");
    policy.roles |= bit_of(*role);
  }

  policy.has_owner = declared.has_owner_field();
  if (policy.has_owner && owner_field_of(call) == nullptr) {
    return unservable(policy.method,
                      fmt::format("its owner_field {} is not a string field of {}",
                                  in_quotes(declared.owner_field()), call.input_type()->name()));
  }
  if (policy.admits(Role::player) && !policy.has_owner && !declared.no_owner())
    return unservable(policy.method, "players may call it, so it needs an owner_field, or no_owner: true");

  if (declared.kind() == CallPolicy::SEAT) {
    if (!streams) return unservable(policy.method, "only a stream can be of the kind SEAT");
    policy.kind = CallKind::seat;
  }
  return policy;
}

Result<Policy> policy_for(const Router& router, const std::string& route) {
  const MethodDescriptor* call = find_call(route);
  if (call == nullptr) return unservable(route, "no proto declares it, so it has no roles");
  Policy policy = TRY(declared_policy(*call));
  if (policy.has_owner && !router.checks_owner(route)) {
    return unservable(
        policy.method,
        fmt::format("its owner_field is checked only if Router::unary or server_stream reads its {}",
                    call->input_type()->name()));
  }
  return policy;
}

}  // namespace packraid::services
