#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "netsim/link/profile.hpp"

namespace packraid::cli {

/// --profile, and --delay, --jitter, --loss, --duplicate and --reorder on top of it.
class ProfileOptions {
 public:
  void add_to(const Command& command);
  /// After parsing.
  Result<netsim::Profile> profile() const;

 private:
  std::string name_ = "standard";
  double delay_ms_ = 75;
  double jitter_ms_ = 15;
  double loss_percent_ = 1;
  double duplicate_percent_ = 0;
  double reorder_percent_ = 0;
  std::optional<Option> delay_;
  std::optional<Option> jitter_;
  std::optional<Option> loss_;
  std::optional<Option> duplicate_;
  std::optional<Option> reorder_;
};

/// --lane, for the commands that play bots.
void add_lane_option(const Command& command, std::string& lane);

}  // namespace packraid::cli
