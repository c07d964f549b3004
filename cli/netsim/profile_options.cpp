#include "cli/netsim/profile_options.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {

void ProfileOptions::add_to(const Command& command) {
  command.option("--profile", name_, "A shipped profile, or a file. The next five override it");
  delay_ = command.option("--delay", delay_ms_, "Milliseconds, each way").range(0, netsim::max_delay_ms);
  jitter_ = command.option("--jitter", jitter_ms_, "Milliseconds either side of the delay")
                .range(0, netsim::max_delay_ms);
  loss_ = command.option("--loss", loss_percent_, "Percent of packets, each way").range(0, 100);
  duplicate_ = command.option("--duplicate", duplicate_percent_, "Percent of UDP datagrams that come twice")
                   .range(0, 100);
  reorder_ =
      command
          .option("--reorder", reorder_percent_, "Percent of UDP datagrams that come late, behind later ones")
          .range(0, 100);
}

Result<netsim::Profile> ProfileOptions::profile() const {
  netsim::Profile profile = TRY(netsim::load_profile(name_));
  if (delay_->given()) {
    profile.delay = from_seconds<Micros>(delay_ms_ / 1000);
    profile.jitter = std::min(profile.jitter, profile.delay);
  }
  if (jitter_->given()) profile.jitter = from_seconds<Micros>(jitter_ms_ / 1000);
  if (loss_->given()) profile.loss = loss_percent_ / 100;
  if (duplicate_->given()) profile.duplicate = duplicate_percent_ / 100;
  if (reorder_->given()) profile.reorder = reorder_percent_ / 100;
  if (delay_->given() || jitter_->given() || loss_->given() || duplicate_->given() || reorder_->given())
    profile.name = "custom";
  if (profile.jitter > profile.delay) {
    return fail("BAD_PROFILE", "--jitter {:g} is more than the delay of {:g} ms", jitter_ms_,
                to_millis(profile.delay));
  }
  return profile;
}

void add_lane_option(const Command& command, std::string& lane) {
  command.option("--lane", lane, "What carries the bots' frames and inputs: gRPC's stream, or UDP")
      .one_of({"stream", "datagram"});
}

}  // namespace packraid::cli
