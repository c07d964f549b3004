// Joins a session and walks for a second, taking the server's word for where the player is.
// Usage: play_without_prediction HOST:PORT

#include <iostream>
#include <stdexcept>
#include <vector>

#include "client/core/session_client.hpp"
#include "client/grpc/connect.hpp"

using namespace packraid;

namespace {

void walk(client::Channel& channel, client::Peer& peer) {
  constexpr auto tick = std::chrono::ceil<Micros>(Ticks(1));
  std::vector<Vec3> track;
  for (Micros due = channel.now(); peer.state() != client::PeerState::ended; due += tick) {
    while (channel.now() < due) channel.wait(due - channel.now());
    for (const client::Update& update : peer.poll()) {
      const wire::View view = wire::view_of(update.snapshot);  // A game draws this.
      if (const session::Player* me = view.player(peer.seat())) track.push_back(me->position);
      if (update.last_input >= ticks_per_second) peer.leave();
    }
    peer.send({.move = {1, 0}});
  }
  const client::StreamEnd& end = *peer.ending();
  if (end.reason != "LEFT") throw std::runtime_error(end.reason + ": " + end.message);
  std::cout << "walked " << glm::distance(track.front(), track.back()) << " m\n";
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: play_without_prediction HOST:PORT");
  std::shared_ptr<client::Channel> channel = client::connect(argv[1]);
  const auto session = client::SessionClient(channel).create_session().wait();
  if (!session) throw std::runtime_error(session.error().reason + ": " + session.error().message);
  if (!session->address().empty()) channel = client::connect(session->address());

  // A client with no content of its own gives the server's hash back.
  client::Peer peer(channel, {.ticket = session->ticket(), .content_hash = session->content_hash()});
  walk(*channel, peer);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
