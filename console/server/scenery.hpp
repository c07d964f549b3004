#pragma once

#include "services/session/scenery.hpp"

namespace packraid::console {

using services::layout_of;
using services::scenery_of;

}  // namespace packraid::console
