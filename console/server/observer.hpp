#pragma once

#include <vector>

#include "packraid/v1/console.pb.h"
#include "wire/snapshot.hpp"

namespace packraid::console {

/// Describes one session again and again, each time as changes to the time before.
class Observer {
 public:
  /// Keeps the cues of the session's last tick for the next observation.
  void listen(const session::Session& session);
  v1::Observation observe(const session::Session& session);

 private:
  std::vector<wire::EntityRow> told_;
  std::vector<session::Cue> cues_;
};

}  // namespace packraid::console
