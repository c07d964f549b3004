// An input is the datagrams that the server gets on one lane, each after one byte that gives its length. It
// sends a frame after each, and an empty one stands for a long silence.
#include <utility>

#include "services/session/lane_feed.hpp"
#include "tests/fuzz/targets.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::fuzz {
namespace {

constexpr std::uint32_t fuzzed_epoch = 1;

/// Stands for the transport, and for a client that reads every frame.
struct FuzzedLane final : services::DatagramLane {
  bool connected() const override { return true; }
  std::optional<std::string_view> receive() override { return std::exchange(arrived, std::nullopt); }
  void send(std::string_view datagram) override {
    require(datagram.size() <= wire::max_datagram_payload, "a frame fits");
    frames_read += reader.read(datagram).ok() ? 1 : 0;
  }

  std::optional<std::string_view> arrived;
  wire::DatagramReader reader;
  int frames_read = 0;
};

std::vector<std::string> datagram_input_seeds() {
  v1::DatagramInputs message;
  message.set_epoch(fuzzed_epoch);
  std::string story;
  for (std::uint32_t tick = 0; tick < 4; ++tick) {
    message.set_ack_tick(tick);
    message.set_frames_received(tick);
    message.set_last_cue(tick);
    wire::write_input({.sequence = tick + 1, .move = {1, 0}, .aim = {0, 0, 1}, .buttons = 1},
                      *message.add_inputs());
    story += with_length_byte(wire::datagram_of(message));
  }
  return {story, story + with_length_byte("") + story};
}

void check_inputs(const v1::DatagramInputs& message) {
  require(message.inputs_size() <= wire::max_inputs_in_a_message,
          "a datagram has a limited number of inputs");
  for (const v1::PlayerInput& sent : message.inputs()) {
    const Result<session::Input> input = wire::read_input(sent);
    require(input || input.error().reason == "BAD_INPUT", "a refusal has the documented reason");
  }
}

void check_datagram_inputs(std::string_view bytes) {
  auto owned = std::make_unique<FuzzedLane>();
  FuzzedLane& lane = *owned;
  services::LaneFeed feed(std::move(owned));
  const services::CueLog cues;
  wire::Snapshot world{.epoch = fuzzed_epoch, .entities = {{1}, {20}}};
  v1::DatagramInputs message;
  for (int frames = 1; !bytes.empty(); ++frames) {
    lane.arrived = take_after_length_byte(bytes);
    world.tick += lane.arrived->empty() ? Ticks(45) : Ticks(1);
    if (feed.receive(world.tick, message)) check_inputs(message);
    require(feed.acknowledged() < world.tick, "only a frame that was sent counts as acknowledged");

    world.entities.back().fields[v1::Entity::X] += 7;
    wire::WholeChanges shared;
    feed.send_frame({.tick = world.tick, .epoch = fuzzed_epoch}, world.entities, {}, Seat{0}, cues, shared);
    require(lane.frames_read == frames && lane.reader.newest().entities.back().row == world.entities.back(),
            "whatever is acknowledged, a client that has had every frame can read the next");
  }
}

}  // namespace

Target datagram_inputs() { return {"datagram_inputs", datagram_input_seeds, check_datagram_inputs}; }

}  // namespace packraid::fuzz
