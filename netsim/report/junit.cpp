#include <fmt/core.h>

#include <algorithm>

#include "netsim/report/markup.hpp"
#include "netsim/report/summary.hpp"

namespace packraid::netsim {
namespace {

/// The run came to no verdict, which JUnit calls an error.
bool is_error(const RunReport& run) {
  return run.outcome == Outcome::invalid || run.outcome == Outcome::aborted;
}

bool is_failure(const RunReport& run) { return !run.as_intended() && !is_error(run); }

std::string test_case(const RunReport& run) {
  std::string body = fmt::format("<system-out>{}</system-out>", escaped(describe(run.measured)));
  if (run.outcome == Outcome::skipped) {
    body = fmt::format(R"(<skipped message="{}"/>)", escaped(run.reason));
  } else if (!run.as_intended()) {
    const std::string trouble = trouble_in(run);
    body.insert(0, fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                               is_error(run) ? "error" : "failure", name_of(run.outcome),
                               escaped(trouble.substr(0, trouble.find('\n'))), escaped(trouble)));
  }
  return fmt::format("    <testcase classname=\"cohort.{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                     run.link, escaped(title_of(run)), run.took_s, body);
}

std::string skipped_case(const PassedOverIn& one) {
  return fmt::format(
      "    <testcase classname=\"cohort.{}.passed_over\" name=\"{}, {} peers: {}\"><skipped "
      "message=\"{}\"/></testcase>\n",
      one.run->link, escaped(one.run->scenario), one.run->peers, escaped(one.item->name),
      escaped(describe(*one.item)));
}

std::string property(std::string_view name, std::string_view value) {
  return fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, escaped(value));
}

}  // namespace

std::string as_junit(const SuiteReport& suite) {
  std::vector<RunReport> runs = suite.runs;
  // A CI system must not show green for a suite that failed as a whole.
  if (!suite.passed() && std::ranges::all_of(runs, &RunReport::as_intended)) {
    runs.push_back({.scenario = "the suite", .link = suite.link, .reason = suite.reason()});
  }
  std::string cases;
  for (const RunReport& run : runs) cases += test_case(run);
  for (const RunReport& run : suite.skipped) cases += test_case(run);
  const std::vector<PassedOverIn> passed_over = all_passed_over(suite);
  for (const PassedOverIn& one : passed_over) cases += skipped_case(one);
  const std::size_t skipped = suite.skipped.size() + passed_over.size();
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="packraid cohort" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">
    <properties>
{}    </properties>
{}  </testsuite>
</testsuites>
)",
                     runs.size() + skipped, std::ranges::count_if(runs, is_failure),
                     std::ranges::count_if(runs, is_error), skipped, suite.took_s,
                     property("build", suite.build) + property("content_hash", suite.content_hash) +
                         property("link", suite.link) + property("lane", suite.lane) +
                         property("profile", suite.profile),
                     cases);
}

}  // namespace packraid::netsim
