#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "content/files/files.hpp"
#include "tests/support/results.hpp"
#include "wire/frames/datagram_frame.hpp"

namespace packraid::wire {
namespace {

std::string bytes_of_hex(const std::string& hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2)
    bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
  return bytes;
}

nlohmann::json as_in_fixture(const DatagramFrame& frame, const Baseline& world) {
  const DatagramHeader& header = frame.header;
  nlohmann::json cues = nlohmann::json::array();
  for (const v1::Cue& cue : frame.cues) {
    cues.push_back({cue.number(), header.tick.count() - cue.ticks_ago(), cue.kind(), cue.source(),
                    cue.target(), cue.amount(), cue.x_cm(), cue.y_cm(), cue.z_cm(), cue.attack()});
  }
  nlohmann::json entities = nlohmann::json::array();
  for (const TrackedEntity& entity : world.entities) {
    std::vector<std::int64_t> row{entity.row.id, entity.as_of.count()};
    row.insert(row.end(), entity.row.fields.begin(), entity.row.fields.end());
    while (row.size() > 2 && row.back() == 0) row.pop_back();
    entities.push_back(row);
  }
  return {{"tick", header.tick.count()},
          {"epoch", header.epoch},
          {"stage", header.stage},
          {"playing", header.playing},
          {"proven", header.proven},
          {"last_input", header.last_input},
          {"last_received_input", header.last_received_input},
          {"last_cue", header.last_cue},
          {"cues", cues},
          {"entities", entities}};
}

// Clients in other languages are held to the same file. Never write it again: add one for each new format.
TEST(DatagramFixture, TheReaderAgreesWithVersion1) {
  const auto fixture =
      nlohmann::json::parse(testing::must(content::read_file("tests/wire/datagrams-v1.json", 1 << 20)));
  ASSERT_EQ(fixture.at("lanes").size(), 4);
  for (const nlohmann::json& lane : fixture.at("lanes")) {
    DatagramReader reader;
    for (const nlohmann::json& datagram : lane.at("datagrams")) {
      const Result<DatagramFrame> frame = reader.read(bytes_of_hex(datagram.at("hex")));
      const nlohmann::json read = frame ? as_in_fixture(*frame, reader.newest()) : nlohmann::json();
      EXPECT_EQ(read.dump(), datagram.at("frame").dump()) << lane.at("name").dump();
    }
  }
}

nlohmann::json as_in_fixture(const movement::State& s) {
  return {s.position.x, s.position.y,    s.position.z,    s.rise_speed, s.airborne,  s.crouched, s.sprinting,
          s.climbing,   s.stamina_spent, s.recovery_wait, s.dash_left,  s.dash_wait, s.dash_x,   s.dash_z};
}

TEST(DatagramFixture, TheReaderAgreesOnOwnMotion) {
  const auto fixture = nlohmann::json::parse(
      testing::must(content::read_file("tests/wire/datagrams-own-motion-v1.json", 1 << 20)));
  ASSERT_GT(fixture.at("datagrams").size(), 20);
  DatagramReader reader;
  for (const nlohmann::json& datagram : fixture.at("datagrams")) {
    const DatagramHeader header = testing::must(reader.read(bytes_of_hex(datagram.at("hex")))).header;
    EXPECT_EQ(header.last_input, datagram.at("last_input"));
    EXPECT_EQ((header.own_motion ? as_in_fixture(*header.own_motion) : nlohmann::json()).dump(),
              datagram.at("own_motion").dump());
  }
}

TEST(DatagramFixture, TheReaderAgreesOnAGamesOwnFields) {
  const auto fixture =
      nlohmann::json::parse(testing::must(content::read_file("tests/wire/datagrams-game-v1.json", 1 << 20)));
  ASSERT_GT(fixture.at("datagrams").size(), 5);
  DatagramReader reader;
  for (const nlohmann::json& datagram : fixture.at("datagrams")) {
    const auto own = testing::must(reader.read(bytes_of_hex(datagram.at("hex")))).header.own_movement;
    nlohmann::json fields = nlohmann::json::array();
    for (const auto& [entity, field, value] : reader.newest().fields)
      fields.push_back({entity.value, field, value});
    EXPECT_EQ(fields.dump(), datagram.at("game_fields").dump());
    nlohmann::json speeds;
    if (own) speeds = {own->rules.walk_speed, own->next ? own->next->walk_speed : 0, own->next_from};
    EXPECT_EQ(speeds.dump(), datagram.at("own_movement").dump());
  }
}

}  // namespace
}  // namespace packraid::wire
