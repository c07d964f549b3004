#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <functional>

#include "client/core/session_client.hpp"
#include "content/sessions/game_library.hpp"
#include "services/session/session_host.hpp"
#include "services/transport/grpc/grpc_server.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {

using namespace std::chrono_literals;

/// The default game, baked once for all tests.
const std::shared_ptr<content::GameLibrary>& default_library();

/// The arena with a crawler that hunts players who cannot fall.
extern const std::string hunted_arena;

/// A peer, and all that it has received.
struct Guest {
  client::Peer peer;
  std::vector<client::Update> updates;
  bool polling = true;

  bool playing() const { return peer.state() == client::PeerState::playing; }
  bool ended() const { return peer.state() == client::PeerState::ended; }
  Vec3 position() const { return peer.view().player(peer.seat())->position; }
  std::vector<std::string> answers() const;
  std::vector<session::Cue> cues() const;
};

/// A session host behind real gRPC sockets. The test's thread gives it its ticks, so that half a minute of
/// session time need not take as long.
class Party : public ::testing::Test {
 protected:
  Party() { start({.dev = true}); }
  ~Party() override { server.reset(); }

  void start(services::HostSettings settings);
  /// One tick, a moment for the sockets, and a poll of each guest.
  void tick();
  void run_for(Ticks span);
  /// Ticks until the condition holds; throws if it does not within a minute of real time.
  void run_until(const std::function<bool()>& holds);

  template <class Reply>
  Result<Reply> ask(client::Pending<Reply> pending) {
    run_until([&] { return pending.poll().has_value(); });
    return pending.wait();
  }
  client::SessionClient calls() const { return client::SessionClient(channel); }
  v1::HostStatus host_status() { return must(ask(calls().host_status())); }
  v1::SessionStatus status() { return must(ask(calls().session_status(session.ticket()))); }

  void create(const std::string& setup = hunted_arena);
  client::JoinOptions options() const {
    return {.ticket = session.ticket(), .content_hash = session.content_hash()};
  }
  /// Starts to join, on a connection of its own.
  Guest& knock(const client::JoinOptions& how);
  /// Joins, and waits until the server has its first acknowledgement.
  Guest& join();
  /// The reason that a join ends with.
  std::string refusal(const client::JoinOptions& how);

  std::string recording;
  services::Router router;
  std::unique_ptr<services::SessionHost> host;
  std::unique_ptr<services::GrpcServer> server;
  std::shared_ptr<client::Channel> channel;
  v1::CreateSessionReply session;
  std::deque<Guest> guests;

 private:
  Micros next_tick_{};
};

}  // namespace packraid::testing
