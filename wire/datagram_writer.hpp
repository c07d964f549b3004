#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "wire/entity_changes.hpp"

namespace packraid::wire {

/// All that one frame of the datagram lane would say, had it the room.
struct DatagramContents {
  DatagramHeader header;
  std::span<const EntityRow> entities;  ///< By ascending id.
  EntityId viewer;                      ///< The player that it is for, which is never deferred.
  std::span<const session::Cue> cues;  ///< With consecutive numbers, of which none is over `header.last_cue`.
  std::size_t repeated_cues = 0;       ///< How many of them have been sent before.
  FieldSpan fields;                    ///< Those of the entities that the viewer may see.
  bool baseline_has_own_movement = false;  ///< The very one of `header`, which so need not be repeated.
};

/// Never null. Lanes that have been told the same hold the same one.
using SharedBaseline = std::shared_ptr<const Baseline>;

/// That of a lane which has acknowledged nothing.
const SharedBaseline& no_baseline();

struct WrittenDatagram {
  std::string bytes;
  SharedBaseline baseline;  ///< What the client holds once it has read it.
  std::size_t cues_end =
      0;  ///< The index after the last of the `cues` that it has, or had no need to repeat.
  bool deferred_some = false;
};

/// The entities of one session's frames at one tick, with none deferred. Its players have often acknowledged
/// the same frame, and then one writing serves them all.
class WholeChanges {
 public:
  struct Change {
    SharedBaseline before;
    SharedBaseline after;
    std::string bytes;
    std::size_t bits = 0;
  };

  /// Good until the next call. Calls for one tick must have the same entities, but not the same fields.
  const Change& from(const SharedBaseline& before, const DatagramContents& contents);

 private:
  std::vector<Change> changes_;
};

/// Writes the frames of one lane. When one cannot hold everything, new cues and the entities that matter most
/// go first. An entity's claim grows while it waits, so that none starves.
class DatagramWriter {
 public:
  /// Writes the change from `before` in about `budget` bytes, into `out`, whose memory it uses again. A small
  /// budget is exceeded as far as it takes to make progress, but `max_datagram_payload` never is. False if
  /// even that cannot list the entities.
  bool write(const DatagramContents& contents, const SharedBaseline& before, std::size_t budget,
             WholeChanges& shared, WrittenDatagram& out);

 private:
  bool write_what_fits(const DatagramContents& contents, const Baseline& before, std::size_t budget,
                       WrittenDatagram& out);

  std::vector<Deferral> deferrals_;  ///< Of the last frame, by ascending id.
};

}  // namespace packraid::wire
