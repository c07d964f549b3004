#pragma once

#include <memory>
#include <string>

#include "client/core/channel.hpp"
#include "services/common/router.hpp"

namespace packraid::testing {

/// A channel straight into a router, with no gRPC, inside which TSan cannot see. Its user's thread stands in
/// for a transport's. The router must outlive it.
std::shared_ptr<client::Channel> direct_channel(const services::Router& router, std::string token);

}  // namespace packraid::testing
