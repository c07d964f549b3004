#include <nlohmann/json.hpp>

#include "netsim/report/report.hpp"

namespace packraid::netsim {

using nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(CheckKind, {{CheckKind::step, "step"},
                                         {CheckKind::expectation, "expectation"},
                                         {CheckKind::rule, "rule"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Outcome, {{Outcome::aborted, "aborted"},
                                       {Outcome::passed, "passed"},
                                       {Outcome::failed, "failed"},
                                       {Outcome::invalid, "invalid"},
                                       {Outcome::skipped, "skipped"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Check, kind, name, passed, expected, happened, tick, peer, place, session)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunReport, scenario, about, peers, link, seed, must_fail, content_hash,
                                   outcome, reason, attempts, checks, left_behind, bundle, replay, measured,
                                   input_to_frame_p50_ms, input_to_frame_p95_ms, input_to_frame_p99_ms,
                                   played_s, took_s, final_hashes, latency, maps)

namespace {

constexpr int report_version = 1;

/// A file's name need not be UTF-8.
std::string dump(const json& value, int indent) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

}  // namespace

std::string as_json(const SuiteReport& suite) {
  json runs = json::array();
  for (const RunReport& run : suite.runs) {
    json& entry = runs.emplace_back(run);
    entry.erase("latency");
    entry.erase("maps");
    entry["passed"] = run.outcome == Outcome::passed;
    entry["as_intended"] = run.as_intended();
  }
  json skipped = json::array();
  for (const RunReport& run : suite.skipped) {
    skipped.push_back({{"scenario", run.scenario}, {"peers", run.peers}, {"reason", run.reason}});
  }
  return dump({{"version", report_version},
               {"passed", suite.passed()},
               {"cleanup_errors", suite.cleanup_errors()},
               {"interrupted", suite.interrupted},
               {"build", suite.build},
               {"content_hash", suite.content_hash},
               {"link", suite.link},
               {"link_note", suite.link_note},
               {"profile", suite.profile},
               {"seed", suite.seed},
               {"took_s", suite.took_s},
               {"runs", std::move(runs)},
               {"skipped", std::move(skipped)}},
              2) +
         "\n";
}

std::string pack_runs(const std::vector<RunReport>& runs) { return dump(runs, -1); }

std::optional<std::vector<RunReport>> unpack_runs(const std::string& bytes) {
  try {
    return json::parse(bytes).get<std::vector<RunReport>>();
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace packraid::netsim
