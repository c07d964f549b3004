#include "services/session/serialized_status.hpp"

#include "sim/core/try.hpp"

namespace packraid::services {

Result<const SerializedStatus*> LazyStatus::get() {
  if (made_) return &*made_;
  v1::SessionStatus status = TRY(room_.status());
  v1::SessionStatus& rest = made_.emplace().rest;
  rest.set_session_id(status.session_id());
  status.clear_session_id();
  rest.set_allocated_run(status.release_run());
  rest.set_allocated_party(status.release_party());
  made_->simulation = status.SerializeAsString();
  return &*made_;
}

}  // namespace packraid::services
