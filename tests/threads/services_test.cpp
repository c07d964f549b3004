// Both services and the gate, called from several threads at once. `scripts/test --threads` runs it under
// TSan.

#include <gmock/gmock.h>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <future>

#include "client/core/event_watch.hpp"
#include "client/core/raid_client.hpp"
#include "client/core/session_client.hpp"
#include "content/sessions/game_library.hpp"
#include "netsim/link/link.hpp"
#include "services/access/gate.hpp"
#include "services/access/tokens.hpp"
#include "services/common/health.hpp"
#include "services/common/logging.hpp"
#include "services/common/metrics.hpp"
#include "services/raid/raid_service.hpp"
#include "services/server/loop.hpp"
#include "services/session/session_host.hpp"
#include "tests/content/raids/small_content.hpp"
#include "tests/threads/direct_channel.hpp"

/// Embree guards its own allocations with spin locks, which TSan cannot see in Debian's library.
extern "C" const char* __tsan_default_suppressions() { return "called_from_lib:libembree"; }

namespace packraid::testing {
namespace {

using namespace std::chrono_literals;
using namespace services;

constexpr int raids_each = 10;
const std::string empty_arena = "[[stages]]\nlevel = 'arena'\ngoal = 'none'\n";

class SharedServices : public ::testing::Test {
 protected:
  SharedServices() {
    raids->add_routes(routes);
    host->add_routes(routes);
    health.add_service("raids", [this] { return raids->healthy(); });
    health.add_routes(routes);
    guarded = must(gate->guard(routes));
    ticker.emplace([this](Loop::Clock::time_point) {
      return Loop::Clock::time_point(host->advance(netsim::steady_now()));
    });
    operators.emplace([this](Loop::Clock::time_point now) {
      look_after_the_server();
      return now + 10ms;
    });
  }

  std::shared_ptr<KeyFile> make_keys() const {
    must(write_keys(files.path() / "keys", {key}));
    return must(KeyFile::open(files.path() / "keys"));
  }

  HostSettings host_settings() {
    HostSettings settings{.dev = true};
    settings.in_background = [this](std::function<void()> job) { boost::asio::post(baker, std::move(job)); };
    return settings;
  }

  std::shared_ptr<client::Channel> connect_as(const std::string& player) const {
    return direct_channel(guarded, token_minter(keys, Role::player, player)());
  }

  /// What the housekeeping thread, a scrape, SIGHUP and the console do.
  void look_after_the_server() {
    health.notify_watchers();
    gate->sweep();
    raids->set_gauges();
    EXPECT_THAT(metrics_text(), ::testing::HasSubstr("packraid_events_total"));
    EXPECT_LE(host->tally().seats, 4);
    host->inspect([](std::span<const LiveSession> live) { EXPECT_LE(live.size(), 2); });
    if (++rounds % 20 != 1) return;
    must(raids->read_content()).put_in_force();
    host->replace_library(host->library());
    must(write_keys(files.path() / "keys", {key, new_key()}));
  }

  /// Returns how many fish came home.
  std::int64_t raid_for_fish(const std::string& den) const {
    const client::RaidClient calls(connect_as(den));
    const v1::CreateHideoutReply hideout = must(calls.create_hideout(den).wait());
    client::EventWatch completions = calls.watch(client::Feed::raid_completed, den, hideout.cursor());
    for (int i = 0; i < raids_each; ++i) {
      const auto sent = must(calls.dispatch_raid(den, "shed", {hideout.raccoons(0).raccoon_id()}).wait());
      EXPECT_EQ(must(completions.wait(120s)).value().raid_id(), sent.raid_id());
    }
    return must(calls.get_hideout(den).wait()).store().stored(0).amount();
  }

  /// Joins, drops and rejoins. Returns how far the player walked.
  float walk(const v1::CreateSessionReply& session, const std::string& player) const {
    const auto channel = connect_as(player);
    std::vector<Vec3> track;
    for (int stream = 1; stream <= 3; ++stream) {
      client::Peer peer(channel, {.ticket = session.ticket(), .content_hash = session.content_hash()});
      for (std::uint32_t confirmed = 0; confirmed < 5; channel->wait(1ms)) {
        if (peer.state() == client::PeerState::ended) throw std::runtime_error(peer.ending()->message);
        for (const client::Update& update : peer.poll()) {
          confirmed = update.last_input;
          track.push_back(peer.view().player(peer.seat())->position);
          peer.send({.move = {0, -1}});
        }
      }
    }
    return glm::distance(track.front(), track.back());
  }

  v1::CreateSessionReply create_session(const std::string& player) const {
    v1::CreateSessionRequest request;
    request.set_setup(empty_arena);
    return must(client::SessionClient(connect_as(player)).create_session(request).wait());
  }

  // Each uses only those above it.
  const SmallContent files;
  const std::string key = new_key();
  const std::shared_ptr<KeyFile> keys = make_keys();
  const std::unique_ptr<Gate> gate = Gate::open({keys});
  Router routes;
  Router guarded;
  Health health;
  const std::unique_ptr<RaidService> raids =
      must(RaidService::open({files.path() / "data", files.path(), max_time_scale}));
  const std::unique_ptr<SessionHost> host =
      must(SessionHost::open(must(content::GameLibrary::open("content/game")), host_settings(), true));
  boost::asio::thread_pool baker{1};
  int rounds = 0;
  std::optional<Loop> ticker;
  std::optional<Loop> operators;
};

/// A server's log is there before its threads, and outlives them.
class Logged {
  const ServerLog log_{LogFormat::json, "info"};
};
class Threads : Logged, public SharedServices {};

TEST_F(Threads, RaidersPlayersAndOperatorsShareTheServices) {
  // Protobuf makes its descriptors at first use, behind a guard that TSan cannot see in Debian's library.
  ASSERT_TRUE(v1::RaidEvent::descriptor() && v1::Frame::descriptor());
  std::vector<std::future<std::int64_t>> raiders;
  std::vector<std::future<float>> walkers;
  for (const std::string name : {"ash", "birch"}) {
    raiders.push_back(std::async(std::launch::async, [=, this] { return raid_for_fish(name); }));
    const std::shared_future session =
        std::async(std::launch::async, [=, this] { return create_session(name); });
    for (const std::string& player : {name, name + "'s friend"})
      walkers.push_back(std::async(std::launch::async, [=, this] { return walk(session.get(), player); }));
  }
  for (auto& fish : raiders) EXPECT_GE(fish.get(), raids_each);
  for (auto& metres : walkers) EXPECT_GT(metres.get(), 2);

  host->drain();
  EXPECT_EQ(must(client::RaidClient(connect_as("ash")).list_raid_history("ash").wait()).raids_size(),
            raids_each);
}

}  // namespace
}  // namespace packraid::testing
