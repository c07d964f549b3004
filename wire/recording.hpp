#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "packraid/v1/recording.pb.h"
#include "sim/core/result.hpp"
#include "wire/deflate.hpp"
#include "wire/recording_format.hpp"

namespace packraid::session {
class Session;
struct Loadout;
}  // namespace packraid::session

// A recording is its start, its stages and levels, and then its ticks, one after the other.
namespace packraid::wire {

std::string encode_start(const v1::RecordingHeader& header);
/// Any record but a tick.
std::string encode_record(RecordKind kind, std::string_view payload);
/// Cuts a text or a list of calls that is too long.
std::string encode_mark(v1::RecordedMark mark);

/// The recording with a mark at the tick where a check failed. One of format 1, or with no whole header, is
/// returned as it is.
std::string with_failed_check(std::string recording, int tick, const std::string& text);

/// A tick that is serialized, and still to be compressed.
struct PendingTick {
  /// Gives its record. Call it once, on any thread, after that of the tick before.
  std::function<std::string()> compress;
  std::size_t held_bytes = 0;
};

/// Encodes the ticks of one recording. Each can be read as soon as it is written.
class TickEncoder {
 public:
  /// Whether the next tick's state has to start from nothing.
  bool key_due() const { return ticks_ % max_ticks_per_key == 0 || bytes_ >= max_bytes_per_key; }
  /// Fails with TICK_TOO_LARGE.
  Result<PendingTick> encode(const v1::RecordedTick& tick);

 private:
  std::shared_ptr<Deflater> deflater_ = std::make_shared<Deflater>();
  // Since the last key frame.
  int ticks_ = 0;
  std::size_t bytes_ = 0;
};

/// Leaves the default loadout out.
void write_loadout(const session::Loadout& loadout, v1::RecordedCall& join);

/// Makes the call on the session. The live session and its replay both go through here.
Status apply(const v1::RecordedCall& call, session::Session& session);

}  // namespace packraid::wire
