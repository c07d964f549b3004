#include "services/common/id_limit.hpp"

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {

Status check_id(std::string_view field, std::string_view id) {
  if (!id.empty() && id.size() <= max_id_bytes && !has_control_character(id)) return {};
  return fail("BAD_ID", "{} is {}; it must have 1 to {} bytes and no control characters", field,
              in_quotes(id), max_id_bytes);
}

}  // namespace packraid::services
