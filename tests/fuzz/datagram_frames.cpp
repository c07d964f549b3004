// An input is the datagrams that a client gets on one lane, each after one byte that gives its length.
#include <algorithm>
#include <functional>

#include "tests/fuzz/targets.hpp"
#include "wire/datagram_writer.hpp"
#include "wire/frames/game_messages.hpp"
#include "wire/frames/play_messages.hpp"
#include "wire/frames/view.hpp"

namespace packraid::fuzz {
namespace {

/// Entities appear, move and change, and one goes. In a small budget the last are deferred.
std::string datagram_story(int kind, std::uint32_t entities) {
  std::vector<wire::EntityRow> rows;
  for (std::uint32_t id = 1; id <= entities; ++id) {
    rows.push_back({id * 3});
    rows.back().fields[v1::Entity::KIND] = kind;
  }
  const std::vector<session::Cue> cues{
      {.number = 1, .tick = Ticks(1), .kind = session::CueKind::shot},
      {.number = 2, .tick = Ticks(1), .kind = session::CueKind::hit, .amount = 7}};
  wire::DatagramWriter writer;
  wire::WholeChanges shared;
  wire::SharedBaseline baseline = wire::no_baseline();
  std::string story;
  for (int tick = 1; tick <= 3; ++tick) {
    wire::WrittenDatagram written;
    const wire::DatagramHeader header{.tick = Ticks(tick),
                                      .epoch = 1,
                                      .proven = true,
                                      .last_cue = 2,
                                      .own_motion = movement::State(),
                                      .own_movement = session::OwnMovement{{.radius = 400}}};
    const wire::FieldList fields{{EntityId{3}, 0, tick}, {EntityId{rows.back().id}, 63, -tick}};
    require(
        writer.write({header, rows, EntityId{3}, cues, 0, fields, tick > 1}, baseline, 120, shared, written),
        "a seed can be written");
    story += with_length_byte(written.bytes);
    baseline = written.baseline;
    rows.pop_back();
    for (wire::EntityRow& row : rows) row.fields[v1::Entity::X] += static_cast<std::int32_t>(row.id * 10);
    rows.front().fields[v1::Entity::YAW] += 100;
    rows.front().fields.back() += 1;
  }
  return story;
}

std::vector<std::string> datagram_frame_seeds() {
  std::vector<std::string> seeds{datagram_story(1, 60), datagram_story(wire::first_game_kind, 4)};
  seeds.reserve(2 + v1::Entity::Kind_ARRAYSIZE);
  for (int kind = 0; kind < v1::Entity::Kind_ARRAYSIZE; ++kind) seeds.push_back(datagram_story(kind, 4));
  return seeds;
}

void check_datagram_frames(std::string_view bytes) {
  wire::DatagramReader reader;
  wire::Snapshot shown;
  std::vector<wire::DeferredEntity> deferred;
  while (!bytes.empty()) {
    const wire::Baseline before = reader.newest();
    const Result<wire::DatagramFrame> frame = reader.read(take_after_length_byte(bytes));
    if (!frame) {
      require(frame.error().reason == "MALFORMED_FRAME", "a refusal has the documented reason");
      require(reader.newest() == before, "a refusal changes nothing");
      continue;
    }
    require(frame->header.tick > before.tick && reader.newest().tick == frame->header.tick, "ticks rise");
    for (const v1::Cue& cue : frame->cues) {
      require(wire::read_cue(cue, frame->header.tick).has_value() == is_known_cue(cue.kind()),
              "only cues of unknown kinds are left out");
    }
    wire::show_frame(reader.newest(), shown, deferred);
    require(std::ranges::adjacent_find(shown.entities, std::greater_equal(), &wire::EntityRow::id) ==
                shown.entities.end(),
            "ids ascend");
    for (const session::FieldValue& one : shown.fields) {
      require(std::ranges::binary_search(shown.entities, one.entity.value, {}, &wire::EntityRow::id),
              "a field is of an entity that is shown");
    }
    const auto undescribed =
        std::ranges::count(deferred, std::optional<Ticks>(), &wire::DeferredEntity::as_of);
    require(std::ssize(shown.entities) + undescribed == std::ssize(reader.newest().entities),
            "each entity is shown, or has never been described");
    check_view(wire::view_of(wire::extrapolate(shown, deferred)));
  }
}

}  // namespace

Target datagram_frames() { return {"datagram_frames", datagram_frame_seeds, check_datagram_frames}; }

}  // namespace packraid::fuzz
