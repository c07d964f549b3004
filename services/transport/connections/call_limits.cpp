#include "services/transport/connections/call_limits.hpp"

#include <algorithm>

#include "services/common/metrics.hpp"
#include "sim/core/fail.hpp"

namespace packraid::services {

Status CallSlots::take(const ClientConnection* connection) {
  Status room;
  if (are_full()) {
    room = fail("TOO_MANY_CALLS", "{} calls are open already", max_calls_);
  } else if (connection != nullptr) {
    room = connections_.begin_call(*connection);
  }
  if (room) {
    ++taken_;
  } else {
    refusals(room.error().reason).Increment();
  }
  return room;
}

void CallSlots::give_back(const ClientConnection* connection) {
  --taken_;
  if (connection != nullptr) connections_.end_call(*connection);
}

void SlotlessCalls::add(ClientConnection& connection) {
  auto worst = counts_.try_emplace(&connection).first;
  ++worst->second;
  ++total_;
  if (worst->second <= max_per_connection) {
    if (total_ <= max_calls_) return;
    worst = std::ranges::max_element(counts_, {}, [](const auto& count) { return count.second; });
  }
  worst->first->cut_off();
  report_cut_off(worst->first->network(), "unread-replies");
  total_ -= worst->second;
  counts_.erase(worst);
}

void SlotlessCalls::remove(ClientConnection& connection) {
  const auto found = counts_.find(&connection);
  if (found == counts_.end()) return;
  --total_;
  if (--found->second == 0) counts_.erase(found);
}

}  // namespace packraid::services
