#include "services/session/request_errors.hpp"

#include "services/common/id_limit.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {

Status check_id_size(std::string_view field, const std::string& id) {
  if (!id.empty() && id.size() <= max_id_bytes) return {};
  return fail("BAD_REQUEST", "{} must have 1 to {} bytes", field, max_id_bytes);
}

Error id_reused(const std::string& request_id) {
  // The session service was released with this code for it.
  return with_code(
      Code::already_exists,
      fail("REQUEST_ID_REUSED", "request {} was made before with other arguments", in_quotes(request_id)));
}

Error server_draining() {
  return fail("SERVER_DRAINING", "this server is about to stop, and starts no session");
}

}  // namespace packraid::services
