#pragma once

#include "client/core/internal/lane_connection.hpp"
#include "client/core/peer.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::client {

/// All that a peer starts afresh with each Play stream.
struct Peer::Connection {
  explicit Connection(std::shared_ptr<Channel> to)
      : channel(std::move(to)),
        call(channel->open(wire::session_method("Play"), std::nullopt)),
        lane(*channel) {}

  std::shared_ptr<Channel> channel;  ///< So that it outlives the call and the lane.
  std::unique_ptr<Call> call;
  LaneConnection lane;
  InputOutbox inputs;
  Ticks shown_from_lane{};  ///< The tick of the last datagram that became an update.

  // As of the stream's last frame, which its next is a change from.
  Ticks tick{};
  std::vector<wire::EntityRow> entities;
  wire::FieldList fields;
  wire::MotionPredictor predictor;
  v1::RunState run;
  std::optional<movement::State> own_motion;
  std::optional<session::OwnMovement> own_movement;

  Ticks acknowledged{};
  Micros sent_at{};
};

}  // namespace packraid::client
