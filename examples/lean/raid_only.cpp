// Sends a crew on a raid and waits for it to arrive.
// Usage: raid_only HOST:PORT

#include <iostream>
#include <stdexcept>

#include "client/core/event_watch.hpp"
#include "client/core/raid_client.hpp"
#include "client/grpc/connect.hpp"

using namespace packraid;
using namespace std::chrono_literals;

/// Every call gives a value or an error. A game would show the error; this program stops.
template <class T>
T need(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().reason + ": " + result.error().message);
  return *std::move(result);
}

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: raid_only HOST:PORT");
  const client::RaidClient raids(client::connect(argv[1]));
  const auto hideout = need(raids.create_hideout("den-" + client::new_request_id()).wait());
  const auto target = need(raids.list_targets().wait()).targets(0);

  // Watching from the cursor of a reply misses nothing that happens after it.
  client::EventWatch events = raids.watch(client::Feed::all_events, hideout.hideout_id(), hideout.cursor());
  need(raids.dispatch_raid(hideout.hideout_id(), target.target_id(), {hideout.raccoons(0).raccoon_id()})
           .wait());

  std::optional<v1::RaidEvent> event;
  while (!event || !event->has_phase_changed()) event = need(events.wait(1s));
  std::cout << "raid " << event->raid_id() << " is now " << v1::RaidPhase_Name(event->raid().phase()) << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
