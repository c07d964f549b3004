#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "netsim/link/lane.hpp"
#include "netsim/link/meter.hpp"
#include "netsim/link/profile.hpp"

namespace packraid::netsim {

struct LinkSettings {
  Profile profile;
  int peers = 1;  ///< Each has a path of its own. They are numbered from 0.
  std::uint64_t seed = 1;
  wire::Lane lane = wire::Lane::stream;  ///< That a test host sets up. A link carries whatever comes.
};

/// An impaired network between some peers and a server. The links with sockets run on a thread of their own,
/// and can be called from any other.
class Link {
 public:
  virtual ~Link() = default;

  virtual void switch_profile(int peer, const Profile& profile) = 0;
  virtual Measured measured() const = 0;
};

inline Micros steady_now() {
  return std::chrono::duration_cast<Micros>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace packraid::netsim
