// Decodes a Play stream that something else received, as a game with a transport of its own would, and prints
// where each player is. Standard input holds the ServerMessages, each after its length as a varint.
// Usage: read_frames < STREAM

#include <google/protobuf/util/delimited_message_util.h>

#include <iostream>
#include <stdexcept>

#include "wire/frames/dense_frame.hpp"
#include "wire/frames/play_messages.hpp"
#include "wire/frames/view.hpp"

using namespace packraid;

int main() try {
  google::protobuf::io::IstreamInputStream input(&std::cin);
  // Each frame says what changed since the one before, so these two last as long as the stream.
  wire::Snapshot snapshot;
  wire::MotionPredictor motion;

  while (true) {
    v1::ServerMessage message;
    bool ended = false;
    if (!google::protobuf::util::ParseDelimitedFromZeroCopyStream(&message, &input, &ended)) {
      if (ended) return 0;
      throw std::runtime_error("the input is not a stream of ServerMessages");
    }
    if (!message.has_frame()) continue;

    const v1::Frame& frame = message.frame();
    Result<std::vector<wire::EntityRow>> entities = motion.apply(snapshot.entities, frame);
    if (!entities) throw std::runtime_error(entities.error().message);
    snapshot.entities = *std::move(entities);

    if (frame.has_run()) std::cout << "the run is " << name_of(wire::read_phase(frame.run())) << '\n';
    for (const session::Player& player : wire::view_of(snapshot).players) {
      std::cout << "tick " << frame.tick() << ": seat " << int{player.seat.value} << " is at "
                << player.position.x << ' ' << player.position.z << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
