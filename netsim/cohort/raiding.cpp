#include "netsim/cohort/raiding.hpp"

#include <algorithm>
#include <map>

#include "client/core/event_watch.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

using namespace std::chrono_literals;
using client::Feed;

/// What the log holds. Cursors go by hideout and by the stream that should carry them.
struct LoggedEvents {
  std::map<std::pair<std::string, Feed>, std::vector<std::string>> cursors;
  std::map<std::string, int> resolutions;  ///< By raid.
};

Feed feed_of(const v1::RaidEvent& event) {
  if (event.has_encounter_pending()) return Feed::encounter_pending;
  if (event.has_encounter_resolved()) return Feed::encounter_resolved;
  return event.has_raid_completed() ? Feed::raid_completed : Feed::all_events;
}

const char* name_of(Feed feed) {
  if (feed == Feed::encounter_pending) return "OnEncounterPending";
  return feed == Feed::encounter_resolved ? "OnEncounterResolved" : "OnRaidCompleted";
}

/// Reads a hideout's log as far as the completion of its last raid.
Status read_log(Cohort& cohort, const v1::CreateHideoutReply& hideout, LoggedEvents& logged) {
  const client::RaidClient host(cohort.direct(), runner_retries);
  const v1::ListRaidHistoryReply history = TRY(cohort.await(host.list_raid_history(hideout.hideout_id(), 1)));
  client::EventWatch watch = host.watch(Feed::all_events, hideout.hideout_id(), hideout.cursor());
  Status read;
  bool at_end = history.raids().empty();
  const bool in_time = TRY(cohort.until(runner_timeout, [&] {
    while (!at_end) {
      const Result<std::optional<v1::RaidEvent>> next = watch.poll();
      if (!next) read = next.error();
      if (!next || !*next) return !next;
      const v1::RaidEvent& event = **next;
      logged.cursors[{hideout.hideout_id(), feed_of(event)}].push_back(event.cursor());
      logged.resolutions[event.raid_id()] += event.has_encounter_resolved() ? 1 : 0;
      at_end = event.has_raid_completed() && event.raid_id() == history.raids(0).raid_id();
    }
    return true;
  }));
  return in_time ? read : fail("TIMED_OUT", "the host's event log did not arrive");
}

Check check_events(Cohort& cohort, LoggedEvents& logged) {
  Check check{CheckKind::rule, "Every peer gets every event of the three streams once", true,
              "the events in the host's log, in its order"};
  std::size_t events = 0;
  for (int peer = 0; peer < cohort.size(); ++peer) {
    for (const WatchedStream& stream : cohort[peer].raider->watched()) {
      const std::vector<std::string>& expected = logged.cursors[{stream.hideout_id, stream.feed}];
      events += expected.size();
      if (stream.cursors == expected) continue;
      check.passed = false;
      check.seat = peer;
      check.happened =
          fmt::format("{} of {} gave {} events, which are not the log's {}", name_of(stream.feed),
                      stream.hideout_id, stream.cursors.size(), expected.size());
      return check;
    }
  }
  check.passed = events > 0;
  check.happened = fmt::format("{} events arrived, over all peers", events);
  return check;
}

Result<Check> check_played(Cohort& cohort, const SessionEvidence& evidence, LoggedEvents& logged) {
  const auto saw_victory = [](const PeerLog& log) {
    return std::ranges::find(log.trace, session::Phase::victory, &Snapshot::phase) != log.trace.end();
  };
  const bool won = std::ranges::any_of(evidence.peers, saw_victory);
  const client::RaidClient host(cohort.direct(), runner_retries);
  const v1::GetRaidReply reply = TRY(cohort.await(host.get_raid(evidence.hideout_id, evidence.raid_id)));
  const v1::EncounterResult& result = reply.raid().encounter().result();
  const auto words = [](int times, bool live, bool passed) {
    return fmt::format("{} in the log, {}, {}", times, live ? "played live" : "not played live",
                       passed ? "passed" : "failed");
  };
  Check check{.kind = CheckKind::rule,
              .name = "The ledger resolves the encounter once, as the session ended",
              .expected = words(1, true, won),
              .happened = words(logged.resolutions[evidence.raid_id], result.played_live(), result.passed())};
  check.passed = check.expected == check.happened;
  return check;
}

Check check_resumed(const Raider& raider, int peer) {
  const auto resumed = std::ranges::count_if(
      raider.watched(), [](const WatchedStream& one) { return one.watch.resumes() > 0; });
  return {.kind = CheckKind::rule,
          .name = fmt::format("{}'s connection really was dropped", peer_name(peer)),
          .passed = std::cmp_equal(resumed, raider.watched().size()),
          .expected = "each of its streams resumes",
          .happened = fmt::format("{} of {} did", resumed, raider.watched().size()),
          .seat = peer};
}

}  // namespace

Result<double> begin_raids(Cohort& cohort) {
  const v1::GetClockReply clock =
      TRY(cohort.await(client::RaidClient(cohort.direct(), runner_retries).get_clock()));
  const std::string prefix = "cohort-" + client::new_request_id();
  std::vector<v1::CreateHideoutReply> hideouts;
  for (const int peer : cohort.named({})) {
    const client::RaidClient own(cohort[peer].channel, runner_retries);
    hideouts.push_back(TRY(cohort.await(own.create_hideout(fmt::format("{}-{}", prefix, peer_name(peer))))));
  }
  for (const int peer : cohort.named({})) {
    cohort[peer].raider = std::make_unique<Raider>(cohort[peer].channel, hideouts[peer]);
    for (const v1::CreateHideoutReply& hideout : hideouts) cohort[peer].raider->watch(hideout);
  }
  return std::max(1.0, raid_time_scale / clock.time_scale());
}

Result<std::vector<Check>> end_raids(Cohort& cohort, const std::vector<SessionEvidence>& sessions) {
  LoggedEvents logged;
  for (const int peer : cohort.named({})) TRY(read_log(cohort, cohort[peer].raider->hideout(), logged));
  TRY(cohort.until(60s, [&] { return check_events(cohort, logged).passed; }));
  TRY(cohort.until(1s, [] { return false; }));  // For an event that comes twice to come.

  std::vector<Check> checks{check_events(cohort, logged)};
  for (const SessionEvidence& evidence : sessions) {
    if (!evidence.raid_id.empty()) checks.push_back(TRY(check_played(cohort, evidence, logged)));
  }
  for (const int peer : cohort.named({})) {
    if (cohort[peer].was_reset) checks.push_back(check_resumed(*cohort[peer].raider, peer));
    cohort[peer].raider.reset();
  }
  return checks;
}

}  // namespace packraid::netsim
