#include "netsim/cohort/worker.hpp"

#include <algorithm>

#include "client/grpc/connect.hpp"
#include "content/files/files.hpp"
#include "netsim/cohort/bundle.hpp"
#include "netsim/cohort/scenario_runner.hpp"
#include "netsim/cohort/verdict.hpp"
#include "netsim/report/map.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

constexpr std::size_t max_plotted_points = 400;
constexpr std::size_t max_maps_a_run = 12;

using Library = std::shared_ptr<content::GameLibrary>;

Result<std::unique_ptr<TestHost>> open_test_host(const Job& job, const Scenario& scenario,
                                                 const LinkSettings& link, const Library& library) {
  if (job.link == "virtual") return open_virtual_test_host(link, library);
  const std::string only = !scenario.has_session() ? "raid" : scenario.uses(Verb::raid) ? "" : "session";
  client::ChannelSettings connection;
  if (!job.token.empty()) connection.token = [token = job.token] { return token; };
  // Peers dial the proxy, and the certificate names the server behind it.
  if (job.tls) connection.tls = {job.trusted, job.server};
  return open_socket_test_host(
      link, {job.link == "packet", job.server, connection, only, job.program, job.content, job.scratch});
}

void summarise_latency(const std::vector<SessionEvidence>& sessions, RunReport& run) {
  Histogram all;
  for (const SessionEvidence& evidence : sessions) {
    for (const PeerLog& log : evidence.peers) {
      for (const InputLatency& one : log.latencies) all.add(one.took);
    }
  }
  run.input_to_frame_p50_ms = all.percentile_ms(0.5);
  run.input_to_frame_p95_ms = all.percentile_ms(0.95);
  run.input_to_frame_p99_ms = all.percentile_ms(0.99);
}

/// Thinned to the worst input of each short span, so that no stall is hidden.
void plot_latency(const std::vector<SessionEvidence>& sessions, Micros began, RunReport& run) {
  const double span_s = run.played_s / max_plotted_points;
  for (const SessionEvidence& evidence : sessions) {
    run.latency.resize(std::max(run.latency.size(), evidence.peers.size()));
    for (std::size_t peer = 0; peer < evidence.peers.size(); ++peer) {
      std::vector<LatencyPoint>& points = run.latency[peer];
      for (const InputLatency& one : evidence.peers[peer].latencies) {
        const auto at = static_cast<float>(to_seconds(one.sent - began));
        if (points.empty() || at - points.back()[0] >= span_s) points.push_back({at, 0});
        points.back()[1] = std::max<float>(points.back()[1], to_millis(one.took));
      }
    }
  }
}

void draw_maps(const SessionEvidence& evidence, const Trace& trace, RunReport& run) {
  for (auto first = trace.begin(); first != trace.end() && run.maps.size() < max_maps_a_run;) {
    const auto last =
        std::find_if(first, trace.end(), [&](const Snapshot& one) { return one.stage != first->stage; });
    const world::Level& level = *evidence.game->plan.stages.at(first->stage).level;
    std::ranges::move(draw_tracks(level, {first, last}, max_maps_a_run - run.maps.size()),
                      std::back_inserter(run.maps));
    first = last;
  }
}

void note_level_warnings(content::GameLibrary& library, const RunConfig& config, RunReport& run) {
  for (const std::shared_ptr<const content::Game>& game : config.games) {
    if (!game) continue;
    for (const content::Problem& warning : library.level_warnings(*game))
      add_warning(describe(warning), run.warnings);
  }
}

Result<RunReport> play_once(const Job& job, const Scenario& scenario, const Library& library,
                            std::uint64_t seed) {
  const Micros started = steady_now();
  RunReport run{scenario.name, scenario.about, job.peers, job.link, seed, scenario.must_fail};
  run.lane = job.lane;
  RunConfig config{scenario, {}, job.profile, job.peers, seed, *library};
  // Each cohort gets other luck from the link, so that one seed tries many patterns of loss.
  const LinkSettings link{job.profile, job.peers,
                          StateHash().add(seed, job.peers, std::string_view(scenario.name)).value(),
                          lane_named(job.lane)};
  // The test host comes first: baking a level starts threads, after which no network can be entered.
  const Result<std::unique_ptr<TestHost>> opened = open_test_host(job, scenario, link, library);
  if (!opened) {
    set_outcome(opened.error(), {}, run);
    return run;
  }
  TestHost& test_host = **opened;
  for (const Case& one : scenario.cases)
    config.games.push_back(scenario.has_session() ? TRY(library->game(one.setup)) : nullptr);

  note_level_warnings(*library, config, run);

  const Micros began = test_host.now();
  RunResult result = run_scenario(config, test_host);
  run.played_s = to_seconds(test_host.now() - began);
  run.measured = test_host.link().measured();
  if (!result.sessions.empty()) run.content_hash = result.sessions.front().game->content_hash;
  run.checks = result.checks;
  run.left_behind = result.left_behind;
  for (const std::string& leftover : test_host.close()) run.left_behind.push_back(leftover);
  for (SessionEvidence& evidence : result.sessions) {
    if (!test_host.owns_host() || evidence.session_id.empty()) continue;
    const Result<std::string> recording = test_host.recording(evidence.session_id);
    if (recording) evidence.recording = *recording;
    if (!recording && result.played) result.played = recording.error();
  }

  const std::vector<Trace> traces = judge_run(scenario, result.sessions, *library, result.played.ok(), run);
  summarise_latency(result.sessions, run);
  set_outcome(result.played, test_host.starvation(), run);
  if ((job.draws_first && seed == job.first_seed) || !run.as_intended()) {
    plot_latency(result.sessions, began, run);
    for (std::size_t i = 0; i < traces.size(); ++i) draw_maps(result.sessions[i], traces[i], run);
  }
  const bool is_routine = run.must_fail && run.as_intended() && !(job.draws_first && seed == job.first_seed);
  if (run.outcome != Outcome::passed && !run.may_be_retried() && !is_routine)
    TRY(write_bundle(job, scenario, result.sessions, run));
  run.took_s = to_seconds(steady_now() - started);
  return run;
}

}  // namespace

Result<std::vector<RunReport>> play_job(const Job& job) {
  content::Problems problems;
  const content::SessionContent content = content::load_session_content(job.content, problems);
  TRY(problems.status());
  const Scenario scenario = TRY(load_scenario(job.scenario, content, {job.peers, job.level, job.content}));
  const auto library = TRY(content::GameLibrary::open(job.content));
  std::vector<RunReport> runs;
  runs.reserve(job.seeds);
  for (int i = 0; i < job.seeds; ++i)
    runs.push_back(TRY(play_once(job, scenario, library, job.first_seed + i)));
  return runs;
}

Status run_worker(const std::filesystem::path& job_file) {
  const Job job = TRY(read_job(job_file));
  const Result<std::vector<RunReport>> runs = play_job(job);
  if (runs) return content::write_file(job.runs_file(), pack_runs(*runs));
  return content::write_file(job.refusal_file(), runs.error().reason + "\n" + runs.error().message);
}

}  // namespace packraid::netsim
