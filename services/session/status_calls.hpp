#pragma once

#include "services/session/inbox.hpp"
#include "services/session/rooms.hpp"

namespace packraid::services {

/// GetSessionStatus, InspectSession and the console's looks. The loop only finds the session; the work is
/// done in that session's turn. For any thread.
class StatusCalls {
 public:
  StatusCalls(Inbox& inbox, Rooms& rooms) : inbox_(inbox), rooms_(rooms) {}

  void add_routes(Router& router);
  // See `SessionHost`.
  void inspect_all(std::function<void(std::span<const LiveSession>)> look);
  void inspect_one(const std::string& ticket, Detail detail, SessionLook look);

 private:
  template <class Request>
  void add_route(Router& router, std::string_view name);
  // On the loop. Each fails if it has posted nothing.
  Status post(const v1::GetSessionStatusRequest& request, const Caller& caller,
              std::shared_ptr<Stream> stream);
  Status post(const v1::InspectSessionRequest& request, const Caller& caller, std::shared_ptr<Stream> stream);
  Status post_look(const std::string& ticket, Detail detail, const SessionLook& look);

  Inbox& inbox_;
  Rooms& rooms_;
};

}  // namespace packraid::services
