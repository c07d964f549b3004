#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "netsim/report/report.hpp"

// What a suite's runs have in common, across their seeds.
namespace packraid::netsim {

/// The runs of one scenario and cohort size that went wrong in the same way.
struct FailureGroup {
  const RunReport* first = nullptr;
  std::string check;  ///< Its name; or, where no check failed, what went wrong instead.
  std::string place;
  std::vector<std::uint64_t> seeds;
  int runs = 0;  ///< Of that scenario and size, failed or not.

  double rate_percent() const { return 100.0 * static_cast<double>(seeds.size()) / runs; }
};

/// Most frequent first. A run is in one group for each check that it failed. They point into `suite`.
std::vector<FailureGroup> group_failures(const SuiteReport& suite);
/// "17 of 100 (17%)"
std::string rate_of(const FailureGroup& group);
/// "3, 9, 12", and of very many only the first.
std::string seeds_of(const FailureGroup& group);

struct PassedOverIn {
  const RunReport* run;
  const PassedOver* item;
};

/// Each thing that was passed over, once for each scenario and cohort size. They point into `suite`.
std::vector<PassedOverIn> all_passed_over(const SuiteReport& suite);

}  // namespace packraid::netsim
