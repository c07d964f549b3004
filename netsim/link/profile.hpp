#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/core/result.hpp"
#include "sim/core/time.hpp"

namespace packraid::netsim {

constexpr double max_delay_ms = 10'000;

/// What a link does to traffic, in each direction. The default is the standard profile.
struct Profile {
  std::string name = "standard";
  Micros delay{75'000};
  Micros jitter{15'000};  ///< Uniform, either side of the delay, and no more than it.
  double loss = 0.01;
  double burst_packets = 1;    ///< The mean length of a run of losses. At 1, each is independent.
  double bits_per_second = 0;  ///< Zero: no cap.
  // These count from the moment that the profile comes into force.
  std::optional<Micros> black_hole_after;
  std::optional<Micros> black_hole_for;  ///< Empty: until another profile takes over.
  std::optional<Micros> reset_after;
  // These are of UDP alone.
  std::optional<Micros> new_address_after;
  double duplicate = 0;
  double reorder = 0;
  Micros reorder_delay{80'000};  ///< How much longer a reordered datagram takes.
  bool blocks_udp = false;
};

Result<Profile> load_profile(const std::string& name_or_file, const std::filesystem::path& beside = {});

/// As a file that `load_profile` reads.
std::string as_toml(const Profile& profile);

/// "75 ms ± 15 ms, 1% loss each way"
std::string describe(const Profile& profile);

}  // namespace packraid::netsim
