#pragma once

#include <vector>

#include "packraid/v1/raid.pb.h"
#include "sim/core/random.hpp"

namespace packraid::testing {

/// Makes up what session services report. Their runs clear stages and end; some die, and some are cut off for
/// so long that they come back to a lease that has run out.
class Hosts {
 public:
  explicit Hosts(Random random) : random_(random) {}

  v1::ReportRunRequest next_report();

 private:
  v1::ReportRunRequest new_run();
  void play(v1::ReportRunRequest& report);

  Random random_;
  int runs_ = 0;
  std::vector<v1::ReportRunRequest> playing_;
  std::vector<v1::ReportRunRequest> cut_off_;
};

}  // namespace packraid::testing
