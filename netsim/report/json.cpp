#include <nlohmann/json.hpp>

#include "netsim/report/summary.hpp"
#include "netsim/scenario/peers.hpp"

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

void to_json(json& value, const Check& check) {
  value = {{"kind", check.kind},
           {"name", check.name},
           {"passed", check.passed},
           {"expected", check.expected},
           {"happened", check.happened},
           {"tick", check.tick},
           {"peer", check.seat ? peer_name(*check.seat) : ""},
           {"seat", check.seat ? json(*check.seat) : json()},
           {"place", check.place},
           {"session", check.session},
           {"measured", check.measured}};
}

void from_json(const json& value, Check& check) {
  const json& seat = value.at("seat");
  check = {value.at("kind"),
           value.at("name"),
           value.at("passed"),
           value.at("expected"),
           value.at("happened"),
           value.at("tick"),
           seat.is_null() ? std::nullopt : std::optional(seat.get<int>()),
           value.at("place"),
           value.at("session"),
           value.at("measured")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PassedOver, kind, name, place, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PrintedLine, session, tick, where, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunReport, scenario, about, peers, link, seed, must_fail, content_hash,
                                   outcome, reason, attempts, checks, passed_over, left_behind, bundle,
                                   recording, replay, play_again, measured, input_to_frame_p50_ms,
                                   input_to_frame_p95_ms, input_to_frame_p99_ms, played_s, took_s,
                                   final_hashes, latency, maps, lane, datagram_frames_percent, warnings,
                                   printed, printed_count)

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
  json failures = json::array();
  for (const FailureGroup& group : group_failures(suite)) {
    failures.push_back({{"scenario", group.first->scenario},
                        {"peers", group.first->peers},
                        {"check", group.check},
                        {"place", group.place},
                        {"runs", group.runs},
                        {"rate_percent", group.rate_percent()},
                        {"seeds", group.seeds}});
  }
  return dump({{"version", report_version},
               {"passed", suite.passed()},
               {"reason", suite.reason()},
               {"cleanup_errors", suite.cleanup_errors()},
               {"interrupted", suite.interrupted},
               {"build", suite.build},
               {"content_hash", suite.content_hash},
               {"link", suite.link},
               {"link_note", suite.link_note},
               {"lane", suite.lane},
               {"profile", suite.profile},
               {"seed", suite.seed},
               {"took_s", suite.took_s},
               {"runs", std::move(runs)},
               {"warnings", suite.warnings},
               {"failures", std::move(failures)},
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
