#pragma once

#include "persistence/store.hpp"

namespace packraid::services {

/// Format 1 has no checksums, so a record counts as damaged if it cannot be parsed or breaks an invariant.
persistence::Format1Conversion format_1_conversion();

}  // namespace packraid::services
