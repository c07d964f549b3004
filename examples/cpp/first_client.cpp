// Sends a crew on a raid and waits for it to arrive, then joins a session and walks for a second.
// Usage: first_client HOST:PORT [CONTENT_FOLDER]

#include <iostream>
#include <span>

#include "client/core/event_watch.hpp"
#include "client/core/raid_client.hpp"
#include "client/core/session_client.hpp"
#include "client/grpc/connect.hpp"
#include "client/prediction/play_loop.hpp"
#include "client/prediction/served_game.hpp"
#include "client/stages/stage_download.hpp"
#include "content/sessions/game_library.hpp"

using namespace packraid;
using namespace std::chrono_literals;

namespace {

/// Every call gives a value or an error. A game would show the error; this program stops.
template <class T>
T need(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().reason + ": " + result.error().message);
  return *std::move(result);
}

void raid(const std::shared_ptr<client::Channel>& channel) {
  const client::RaidClient raids(channel);
  const auto hideout = need(raids.create_hideout("den-" + client::new_secret()).wait());
  const auto target = need(raids.list_targets().wait()).targets(0);

  // Watching from the cursor of a reply misses nothing that happens after it.
  client::EventWatch events = raids.watch(client::Feed::all_events, hideout.hideout_id(), hideout.cursor());
  need(raids.dispatch_raid(hideout.hideout_id(), target.target_id(), {hideout.raccoons(0).raccoon_id()})
           .wait());
  std::cout << hideout.raccoons(0).name() << " sets off for " << target.destination().name() << '\n';

  std::optional<v1::RaidEvent> event;
  while (!event || !event->has_phase_changed()) event = need(events.wait(1s));
  std::cout << "raid " << event->raid_id() << " is now " << v1::RaidPhase_Name(event->raid().phase()) << '\n';
}

/// The server has all that prediction needs.
client::PlayLoop join_with_no_content(const std::shared_ptr<client::Channel>& host,
                                      const v1::CreateSessionReply& session) {
  client::MeshCache meshes;  // A game keeps one, and gives it a folder.
  const auto stages = need(client::StageDownload(host, session.ticket(), meshes).wait());
  return {host, {.ticket = session.ticket()}, need(client::bake_served_game(stages))};
}

client::PlayLoop join_with_content(const std::shared_ptr<client::Channel>& host,
                                   const v1::CreateSessionReply& session, const std::string& folder) {
  const auto game = need(need(content::GameLibrary::open(folder))->game(session.setup()));
  return {host, {.ticket = session.ticket(), .content_hash = game->content_hash}, game->rules, game->plan};
}

void play(const std::shared_ptr<client::Channel>& channel, const std::string& content) {
  const auto session = need(client::SessionClient(channel).create_session().wait());
  const auto host = session.address().empty() ? channel : client::connect(session.address());
  client::PlayLoop loop =
      content.empty() ? join_with_no_content(host, session) : join_with_content(host, session, content);

  std::vector<Vec3> track;
  while (loop.peer().state() != client::PeerState::ended) {
    const Micros next_frame = channel->now() + 16ms;
    if (const std::optional<client::Scene> scene = loop.poll({.move = {1, 0}})) {
      track.push_back(scene->world.player(loop.peer().seat())->position);  // A game draws the scene here.
      if (track.size() == 60) loop.peer().leave();
    }
    while (channel->now() < next_frame) channel->wait(next_frame - channel->now());
  }
  const client::StreamEnd& ending = *loop.peer().ending();
  if (ending.reason != "LEFT") throw std::runtime_error(ending.reason + ": " + ending.message);
  std::cout << "walked " << glm::distance(track.front(), track.back()) << " m\n";
}

}  // namespace

int main(int argc, char** argv) try {
  const std::span arguments(argv, argc);
  if (arguments.size() < 2) throw std::runtime_error("usage: first_client HOST:PORT [CONTENT_FOLDER]");
  const std::shared_ptr<client::Channel> channel = client::connect(arguments[1]);
  raid(channel);
  play(channel, arguments.size() > 2 ? arguments[2] : "");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
