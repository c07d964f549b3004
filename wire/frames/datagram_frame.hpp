#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "sim/core/result.hpp"
#include "wire/frames/datagram.hpp"
#include "wire/frames/snapshot.hpp"

// Frames on the datagram lane, and how a client reads them. docs/datagrams.md has the format.
namespace packraid::wire {

/// No frame is a change from one that is older than this.
constexpr Ticks max_baseline_age{60};

/// What one frame and its baselines have told of an entity.
struct TrackedEntity {
  EntityRow row;
  Ticks as_of{};  ///< The tick at which `row` was true. 0 if only the id is known.
  // In sixteenths of a centimetre a tick, since it was described before.
  std::int32_t speed_x = 0;
  std::int32_t speed_z = 0;

  friend bool operator==(const TrackedEntity&, const TrackedEntity&) = default;
};

/// What a frame leaves for later ones to be a change from. Both ends hold exactly the same numbers.
struct Baseline {
  Ticks tick{};
  std::vector<TrackedEntity> entities;  ///< All that exist, by ascending id.
  /// The game's own, as in a `Snapshot`. Each is as of its entity's tick.
  std::vector<session::FieldValue> fields;

  friend bool operator==(const Baseline&, const Baseline&) = default;
};

struct DatagramHeader {
  Ticks tick{};
  std::uint32_t epoch = 0;
  std::uint32_t stage = 0;
  bool playing = false;  ///< Else the run is waiting for players.
  /// The server hears this lane's acknowledgements, and so relies on it. Other frames are only to be
  /// acknowledged.
  bool proven = false;
  std::uint32_t last_input = 0;           ///< That was applied.
  std::uint32_t last_received_input = 0;  ///< At least `last_input`.
  std::uint32_t last_cue = 0;             ///< That has been raised, whether or not this frame has it.
  /// After `last_input`, in a game with a controller. It is written last, where older readers pass over it.
  std::optional<movement::State> own_motion;
  /// Likewise, and only if the frame's baseline had another.
  std::optional<session::OwnMovement> own_movement;

  friend bool operator==(const DatagramHeader&, const DatagramHeader&) = default;
};

struct DatagramFrame {
  DatagramHeader header;
  std::vector<v1::Cue> cues;  ///< With consecutive numbers.
  std::size_t bytes = 0;
};

/// Reads the frames of one lane, and keeps the baselines that later ones may need.
class DatagramReader {
 public:
  /// Fails with MALFORMED_FRAME, and changes nothing, for one that is damaged, is not newer than `newest`, or
  /// is a change from a frame that is not held.
  Result<DatagramFrame> read(std::string_view datagram);
  /// As of the last frame that was read. Its tick is 0 before the first.
  const Baseline& newest() const { return held_.back().world; }

 private:
  struct HeldFrame {
    Baseline world;
    std::optional<session::OwnMovement> own_movement;
  };

  std::deque<HeldFrame> held_ = std::deque<HeldFrame>(1);
};

/// Brings the entities that are `shown` up to `frame`, which must be newer. For one that the frame deferred,
/// the newest row that either has is kept. `deferred` goes with `shown`, before and after.
void show_frame(const Baseline& frame, Snapshot& shown, std::vector<DeferredEntity>& deferred);

/// For drawing: moves deferred entities on as they were last moving, for up to a third of a second.
Snapshot extrapolate(Snapshot snapshot, std::span<const DeferredEntity> deferred);

}  // namespace packraid::wire
