#pragma once

#include <string>
#include <string_view>

#include "sim/core/result.hpp"

// Refusals that several of the session service's calls share.
namespace packraid::services {

Status check_id_size(std::string_view field, const std::string& id);
Error id_reused(const std::string& request_id);
Error server_draining();

}  // namespace packraid::services
