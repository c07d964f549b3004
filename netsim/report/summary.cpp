#include "netsim/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

namespace packraid::netsim {
namespace {

constexpr std::size_t max_listed_seeds = 100;

/// Each as a name and a place.
std::set<std::pair<std::string, std::string>> faults_of(const RunReport& run) {
  if (run.outcome == Outcome::invalid) return {{"The machine was too busy", ""}};
  std::set<std::pair<std::string, std::string>> faults;
  for (const Check& check : run.checks) {
    if (!check.passed) faults.emplace(check.name, check.place);
  }
  if (!run.left_behind.empty()) faults.emplace("Something was left behind", "");
  if (run.outcome == Outcome::aborted) faults.emplace("The run was aborted", "");
  if (run.outcome == Outcome::passed) faults.emplace("It is meant to fail, and did not", "");
  return faults;
}

}  // namespace

std::vector<FailureGroup> group_failures(const SuiteReport& suite) {
  std::map<std::pair<std::string, int>, int> played;
  for (const RunReport& run : suite.runs) ++played[{run.scenario, run.peers}];
  std::vector<FailureGroup> groups;
  std::map<std::tuple<std::string, int, std::string, std::string>, std::size_t> positions;
  for (const RunReport& run : suite.runs) {
    if (run.as_intended()) continue;
    for (const auto& [check, place] : faults_of(run)) {
      const auto [at, is_new] = positions.try_emplace({run.scenario, run.peers, check, place}, groups.size());
      if (is_new) groups.push_back({&run, check, place, {}, played[{run.scenario, run.peers}]});
      groups[at->second].seeds.push_back(run.seed);
    }
  }
  std::ranges::stable_sort(groups, std::greater(), &FailureGroup::rate_percent);
  return groups;
}

std::string rate_of(const FailureGroup& group) {
  return fmt::format("{} of {} ({:.3g}%)", group.seeds.size(), group.runs, group.rate_percent());
}

std::string seeds_of(const FailureGroup& group) {
  const auto listed = std::span(group.seeds).first(std::min(group.seeds.size(), max_listed_seeds));
  const std::size_t more = group.seeds.size() - listed.size();
  return fmt::format("{}{}", fmt::join(listed, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

std::vector<PassedOverIn> all_passed_over(const SuiteReport& suite) {
  std::vector<PassedOverIn> all;
  std::set<std::tuple<std::string, int, std::string>> listed;
  for (const RunReport& run : suite.runs) {
    for (const PassedOver& item : run.passed_over) {
      if (listed.emplace(run.scenario, run.peers, describe(item)).second) all.push_back({&run, &item});
    }
  }
  return all;
}

}  // namespace packraid::netsim
