#include "client/stages/stage_download.hpp"

#include <fmt/core.h>

#include "client/prediction/served_game.hpp"
#include "content/files/files.hpp"
#include "sim/session/movement.hpp"
#include "tests/client/obstacle_course.hpp"
#include "tests/services/session/simulated_host.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {
namespace {

using ::testing::ElementsAre;

class StageDownloads : public ::testing::Test {
 protected:
  /// Returns how many parts it fetched.
  std::size_t download(client::MeshCache& cache) {
    client::StageDownload running(host.connect("anna"), session.ticket(), cache);
    float progress = 0;
    host.run_until([&] {
      EXPECT_GE(running.progress(), progress);
      progress = running.progress();
      return running.poll().has_value();
    });
    stages = must(running.wait());
    return running.parts_fetched();
  }

  std::deque<std::function<void()>> background;
  bool holds_background = false;
  SimulatedHost host{{.dev = true, .in_background = [this](std::function<void()> job) {
                        holds_background ? background.push_back(std::move(job)) : job();
                      }}};
  const std::string setup = "player.health = 77\nweapons.rifle.damage = 13" + obstacle_course_stage("core") +
                            "core = [0, 0, 4]\nreward = 5" + obstacle_course_stage();
  v1::CreateSessionReply session = host.create(setup);
  std::vector<client::ServedStage> stages;
};

TEST_F(StageDownloads, APlayerIsToldTheRulesTheGoalAndWhatLiesAbout) {
  const v1::StageInfo info = must(host.ask(host.calls_as("anna").stage_info(session.ticket(), 0)));
  EXPECT_EQ(info.stages(), 2);
  EXPECT_EQ(info.content_hash(), session.content_hash());
  EXPECT_EQ(info.goal(), v1::StageInfo::CORE);
  EXPECT_EQ(info.reward(), 5);
  EXPECT_EQ(info.reward_item(), "");  // This host has no ledger.
  EXPECT_EQ(info.player().max_health(), 77);
  EXPECT_EQ(info.weapons(0).name(), "rifle");
  EXPECT_EQ(info.weapons(0).damage(), 13);
  EXPECT_THAT(info.doors(), ElementsAre("gate"));
  EXPECT_EQ(info.ladders(0).top_mm(1), 3000);
  EXPECT_THAT(info.containers(0).items(), ElementsAre("fish", "battery"));

  client::MeshCache cache;
  download(cache);
  EXPECT_EQ(stages.at(1).info.goal(), v1::StageInfo::NONE);
  EXPECT_EQ(must(client::bake_served_game(stages)).controller,
            session::controller_rules(must(default_library()->game(setup))->rules.player));
}

TEST_F(StageDownloads, WhatDoesNotExistIsRefused) {
  const client::SessionClient calls = host.calls_as("anna");
  const std::string& ticket = session.ticket();
  const std::string hash = must(host.ask(calls.stage_info(ticket, 1))).mesh().hash();
  EXPECT_EQ(host.ask(calls.stage_info("other", 0)).error().reason, "BAD_TICKET");
  EXPECT_EQ(host.ask(calls.stage_info(ticket, 2)).error().reason, "BAD_REQUEST");
  EXPECT_EQ(host.ask(calls.collision_mesh_part("other", hash, 0)).error().reason, "BAD_TICKET");
  EXPECT_EQ(host.ask(calls.collision_mesh_part(ticket, hash, 1)).error().reason, "BAD_REQUEST");
  // A ticket gives the meshes of its own session alone.
  EXPECT_EQ(host.ask(calls.collision_mesh_part(host.create().ticket(), hash, 0)).error().reason,
            "BAD_REQUEST");
}

TEST_F(StageDownloads, AMeshOfSeveralPartsIsTheLevelsOwnTrianglesAndIsMadeOffTheLoop) {
  const std::string large = fmt::format("stages = [{{ level = '{}', goal = 'none' }}]", tiled_level(112));
  session = host.create(large);
  const Guest& guest = host.join(session, host.connect());
  holds_background = true;
  auto asked = host.calls().stage_info(session.ticket(), 0);
  host.run_for(Ticks{30});
  EXPECT_FALSE(asked.poll());
  EXPECT_GT(guest.updates.size(), 20);
  background.at(0)();
  holds_background = false;
  EXPECT_EQ(must(host.ask(std::move(asked))).mesh().parts(), 2);

  client::MeshCache cache;
  EXPECT_EQ(download(cache), 2);
  client::CollisionMesh expected;
  for (const world::Triangle& triangle :
       must(default_library()->game(large))->plan.stages[0].level->triangles())
    expected.push_back(session::to_millimetres(triangle));
  EXPECT_TRUE(*stages.at(0).mesh == expected);
}

TEST_F(StageDownloads, AMeshIsFetchedOnceUnlessItsFileIsDamaged) {
  const Scratch scratch;
  const auto fetched_by_a_new_program = [&] {
    client::MeshCache cache(scratch.path() / "meshes");
    const std::size_t parts = download(cache);
    EXPECT_EQ(download(cache), 0);
    return parts;
  };
  EXPECT_EQ(fetched_by_a_new_program(), 1);  // For both stages.
  EXPECT_EQ(fetched_by_a_new_program(), 0);

  const std::string name = "meshes/" + stages.at(0).info.mesh().hash() + ".mesh";
  const std::string whole = must(content::read_file(scratch.path() / name, 1 << 20));
  for (const std::string& damaged : {std::string(), whole.substr(36), whole + "x", "x" + whole.substr(1)}) {
    scratch.write(name, damaged);
    EXPECT_EQ(fetched_by_a_new_program(), 1);
    EXPECT_EQ(must(content::read_file(scratch.path() / name, 1 << 20)), whole);
  }
  EXPECT_EQ(content::entries_of(scratch.path() / "meshes").size(), 1);
}

TEST_F(StageDownloads, AFolderThatCannotBeWrittenFailsNoDownload) {
  const Scratch scratch;
  client::MeshCache cache(scratch.write("file", "") / "meshes");
  EXPECT_EQ(download(cache), 1);
  EXPECT_EQ(cache.last_write().error().reason, "FILE_UNWRITABLE");
}

TEST_F(StageDownloads, RulesThatThisClientCannotStepByAreRefused) {
  client::MeshCache cache;
  download(cache);
  v1::MovementRules& rules = *stages.at(0).info.mutable_movement();
  rules.set_radius(0);
  EXPECT_EQ(client::bake_served_game(stages).error().reason, "MALFORMED_REPLY");
  rules.set_controller_version(2);
  EXPECT_EQ(client::bake_served_game(stages).error().reason, "PROTOCOL_MISMATCH");
}

TEST(MeshCache, ItKeepsNoMeshUnderAnotherHash) {
  const client::CollisionMesh mesh{{{{0, 0, 0}, {0, 0, 1000}, {-1000, 0, 0}}}};
  // As docs/clients.md has it.
  const std::string hash = "4ffc10461340f21e65fd9b306dda669182f1d7f429f2f87af982e0f7a70e3198";
  client::MeshCache cache;
  EXPECT_EQ(cache.add(hash, {mesh[0], mesh[0]}).error().reason, "MALFORMED_REPLY");
  EXPECT_EQ(cache.find(hash), nullptr);
  must(cache.add(hash, mesh));
  EXPECT_TRUE(*cache.find(hash) == mesh);
}

}  // namespace
}  // namespace packraid::testing
