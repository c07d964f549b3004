#pragma once

#include "tests/services/session/simulated_host.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {

/// A game folder to change. Its encounter is a `standing_dog`, and its missions are a quiet arena:
/// - "default", which pays 5 fish;
/// - "duo", for two or three, which is "easy" and pays 10, or "hard" and pays 20;
/// - "vault", for a backend to start.
/// Its loadouts are "standard" and the locked "tank", which has three times the health.
class SmallMissions : public Scratch {
 public:
  SmallMissions();
  /// As the files are now, with every level baked.
  std::shared_ptr<content::GameLibrary> library() const;
};

/// That of an unchanged `SmallMissions`.
const std::shared_ptr<content::GameLibrary>& small_missions();

v1::CreateSessionRequest mission_request(const std::string& mission_id,
                                         const std::vector<std::string>& guests = {});

}  // namespace packraid::testing
