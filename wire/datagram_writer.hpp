#pragma once

#include <span>
#include <string>
#include <vector>

#include "wire/frames/datagram_frame.hpp"

namespace packraid::wire {

/// All that one frame of the datagram lane would say, had it the room.
struct DatagramContents {
  DatagramHeader header;
  std::span<const EntityRow> entities;  ///< By ascending id.
  EntityId viewer;                      ///< The player that it is for, which is never deferred.
  std::span<const session::Cue> cues;  ///< With consecutive numbers, of which none is over `header.last_cue`.
  std::size_t repeated_cues = 0;       ///< How many of them have been sent before.
};

struct WrittenDatagram {
  std::string bytes;
  Baseline baseline;  ///< What the client holds once it has read it.
  std::size_t cues_end =
      0;  ///< The index after the last of the `cues` that it has, or had no need to repeat.
  bool deferred_some = false;
};

/// An entity that frames have had no room for.
struct Deferral {
  std::uint32_t id = 0;
  Ticks since{};
};

/// Writes the frames of one lane. When one cannot hold everything, new cues and the entities that matter most
/// go first. An entity's claim grows while it waits, so that none starves.
class DatagramWriter {
 public:
  /// Writes the change from `before` in about `budget` bytes, into `out`, whose memory it uses again. A small
  /// budget is exceeded as far as it takes to make progress, but `max_datagram_payload` never is. False if
  /// even that cannot list the entities.
  bool write(const DatagramContents& contents, const Baseline& before, std::size_t budget,
             WrittenDatagram& out);

 private:
  std::vector<Deferral> deferrals_;  ///< Of the last frame, by ascending id.
};

}  // namespace packraid::wire
