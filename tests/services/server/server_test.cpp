#include "services/server/server.hpp"

#include <gmock/gmock.h>

#include <future>
#include <thread>

#include "client/core/event_watch.hpp"
#include "client/core/raid_client.hpp"
#include "client/grpc/connect.hpp"
#include "content/files/files.hpp"
#include "content/files/scratch.hpp"
#include "services/access/tokens.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using namespace std::chrono_literals;
using services::Role;
using services::Server;
using services::WallTime;

bool comes_true(const std::function<bool()>& condition) {
  for (int i = 0; i < 6000 && !condition(); ++i) std::this_thread::sleep_for(10ms);
  return condition();
}

TEST(Server, HealthFailsWhileTheSessionLoopIsStuckThoughCallsAreAnswered) {
  const content::Scratch data;
  const std::filesystem::path game = content::shipped("content");
  const auto server = must(Server::start({.raids = services::RaidSettings{data.path(), game},
                                          .sessions = {{.content = game, .stuck_after = 300ms}}}));
  std::promise<void> release;
  server->sessions()->inspect([stuck = release.get_future().share()](auto /*sessions*/) { stuck.wait(); });

  EXPECT_TRUE(comes_true([&] { return !server->healthy(); }));
  EXPECT_THAT(server->scrape(), ::testing::HasSubstr("\npackraid_healthy 0\n"));
  EXPECT_TRUE(client::RaidClient(client::connect(server->address())).list_targets().wait().ok());
  release.set_value();
  EXPECT_TRUE(comes_true([&] { return server->healthy(); }));
}

TEST(Server, AWatchOfTheClientLibraryOutlivesItsTokens) {
  const content::Scratch data;
  const services::Keys keys{services::new_key()};
  ASSERT_TRUE(services::write_keys(data.path() / "keys", keys).ok());
  const auto server =
      must(Server::start({.gate = {must(services::KeyFile::open(data.path() / "keys"))},
                          .raids = services::RaidSettings{data.path(), content::shipped("content")}}));
  const auto brief = [&] {
    return services::mint_token(keys, {Role::player, "den", WallTime::clock::now() + 4s});
  };
  const client::RaidClient player(client::connect(server->address(), {.token = brief}));
  const v1::CreateHideoutReply home = must(player.create_hideout("den").wait());

  client::EventWatch watch = player.watch(client::Feed::all_events, "den", home.cursor());
  while (watch.resumes() == 0) ASSERT_FALSE(must(watch.wait(100ms)));
  must(player.dispatch_raid("den", "junkyard", {home.raccoons(0).raccoon_id()}).wait());
  EXPECT_TRUE(must(watch.wait(60s)).value().has_raid_dispatched());
}

}  // namespace
}  // namespace packraid::testing
