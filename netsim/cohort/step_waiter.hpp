#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "netsim/cohort/cohort.hpp"
#include "netsim/cohort/scenario_runner.hpp"

namespace packraid::netsim {

/// Waits for peers to finish a scenario's steps, and adds a failed check to the run for one that they do not.
class StepWaiter {
 public:
  StepWaiter(const Scenario& scenario, Cohort& cohort, RunResult& result)
      : scenario_(scenario), cohort_(cohort), result_(result) {}

  void begin_case(std::string name) { case_name_ = std::move(name); }
  /// The steps of raids get so many times as long.
  void set_raid_slowness(double times) { raid_slowness_ = times; }

  /// Waits until `done` is true of each peer that the step names.
  Status await_each(const ScenarioStep& step, std::string_view expected,
                    const std::function<bool(int)>& done);
  Status await_each(const ScenarioStep& step, PeerSet named, std::string_view expected,
                    const std::function<bool(int)>& done);

  Error failure(const ScenarioStep& step, std::string expected, std::string happened,
                std::optional<int> peer);
  /// A failure whose cause another check has, with its tick.
  Error cut_short(const ScenarioStep& step, std::string happened);

 private:
  const Scenario& scenario_;
  Cohort& cohort_;
  RunResult& result_;
  std::string case_name_;
  double raid_slowness_ = 1;
};

/// Such as "it was down at [1.00, 0.00, 2.00]".
std::string state_of(const PlayerBot& bot);

}  // namespace packraid::netsim
