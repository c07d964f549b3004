#include "cli/demo/raid_story.hpp"

#include <algorithm>
#include <cstdio>

#include "cli/raids/wording.hpp"
#include "client/core/event_watch.hpp"
#include "client/core/raid_client.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::cli {
namespace {

using namespace std::chrono_literals;
using client::Feed;

constexpr int max_raids = 6;
constexpr auto max_wait = 30s;

struct Roles {
  std::vector<std::string> crew;
  std::vector<std::string> backup;
};

/// Two noisy Haulers with no Scout are as likely as any to meet trouble, and too few to handle it alone.
Roles cast(const v1::CreateHideoutReply& hideout) {
  Roles roles;
  for (const v1::Raccoon& raccoon : hideout.raccoons()) {
    const bool goes = raccoon.raccoon_class() == v1::RACCOON_CLASS_HAULER && roles.crew.size() < 2;
    (goes ? roles.crew : roles.backup).push_back(raccoon.raccoon_id());
  }
  return roles;
}

Result<v1::RaidEvent> next_event(client::EventWatch& watch) {
  std::optional<v1::RaidEvent> event = TRY(watch.wait(max_wait));
  if (!event) return fail("TIMED_OUT", "the raid's next event did not come");
  return *std::move(event);
}

/// The four streams of one hideout.
class Streams {
 public:
  Streams(const client::RaidClient& raids, const v1::CreateHideoutReply& hideout)
      : all_(raids.watch(Feed::all_events, hideout.hideout_id(), hideout.cursor())),
        pending_(raids.watch(Feed::encounter_pending, hideout.hideout_id(), hideout.cursor())),
        resolved_(raids.watch(Feed::encounter_resolved, hideout.hideout_id(), hideout.cursor())),
        completed_(raids.watch(Feed::raid_completed, hideout.hideout_id(), hideout.cursor())) {}

  /// Prints the next event, as its own stream delivers it if it has one.
  Result<v1::RaidEvent> tell_next() {
    const v1::RaidEvent event = TRY(next_event(all_));
    if (event.has_encounter_pending()) return tell("OnEncounterPending", TRY(next_event(pending_)));
    if (event.has_encounter_resolved()) return tell("OnEncounterResolved", TRY(next_event(resolved_)));
    if (event.has_raid_completed()) return tell("OnRaidCompleted", TRY(next_event(completed_)));
    return tell("WatchEvents", event);
  }

 private:
  static v1::RaidEvent tell(std::string_view stream, const v1::RaidEvent& event) {
    fmt::print("  {:>5}  {:<19}  {}\n", clock_text(Millis(event.at_ms() - event.raid().dispatched_at_ms())),
               stream, event_text(event));
    std::fflush(stdout);
    return event;
  }

  client::EventWatch all_;
  client::EventWatch pending_;
  client::EventWatch resolved_;
  client::EventWatch completed_;
};

}  // namespace

Status tell_raid_story(const std::shared_ptr<client::Channel>& channel) {
  const client::RaidClient raids(channel);
  const auto hideout = TRY(raids.create_hideout("demo").wait());
  const auto targets = TRY(raids.list_targets().wait()).targets();
  const v1::Target& riskiest = *std::ranges::max_element(targets, {}, &v1::Target::base_chance);
  const Roles roles = cast(hideout);
  Streams streams(raids, hideout);

  for (int raid = 0; raid < max_raids; ++raid) {
    TRY(raids.dispatch_raid(hideout.hideout_id(), riskiest.target_id(), roles.crew).wait());
    v1::RaidEvent event;
    while (!event.has_raid_completed()) {
      event = TRY(streams.tell_next());
      if (!event.has_encounter_pending()) continue;
      TRY(raids.dispatch_backup(hideout.hideout_id(), event.raid_id(), roles.backup).wait());
    }
    if (event.raid().has_encounter()) return {};
    fmt::print("  A quiet night. They go again.\n");
  }
  return fail("NO_ENCOUNTER", "{} raids in a row met nothing", max_raids);
}

}  // namespace packraid::cli
