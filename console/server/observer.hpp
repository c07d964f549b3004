#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "packraid/v1/console.pb.h"
#include "wire/snapshot.hpp"

namespace packraid::console {

/// Describes one session again and again, each time as changes to the time before.
class Observer {
 public:
  /// Keeps the cues of the session's last tick for the next observation.
  void listen(const session::Session& session);
  /// A serialized `v1::Observation`. `status` is that of `services::LiveSession`.
  std::string observe(const session::Session& session, std::string_view status);

 private:
  wire::Snapshot told_;
  std::vector<session::Cue> cues_;
};

}  // namespace packraid::console
