#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "packraid/v1/recording.pb.h"
#include "sim/core/result.hpp"

namespace packraid::session {
class Session;
}

namespace packraid::wire {

constexpr std::uint32_t recording_version = 1;
/// About twelve hours of four players.
constexpr std::size_t most_recording_bytes = std::size_t{256} << 20U;

/// A recording is its start, then its ticks, one after the other.
std::string encode_start(const v1::RecordingHeader& header);
std::string encode_tick(const v1::RecordedTick& tick);

/// Makes the call on the session. The live session and its replay both go through here.
Status apply(const v1::RecordedCall& call, session::Session& session);

class RecordingReader {
 public:
  /// Fails with NOT_A_RECORDING, RECORDING_TOO_NEW or RECORDING_DAMAGED.
  static Result<RecordingReader> open(std::string bytes);

  const v1::RecordingHeader& header() const { return header_; }
  /// Empty at the end. Fails with RECORDING_DAMAGED.
  Result<std::optional<v1::RecordedTick>> next();

 private:
  explicit RecordingReader(std::string bytes) : bytes_(std::move(bytes)) {}
  Status read_record(google::protobuf::MessageLite& message, std::string_view what);

  std::string bytes_;
  std::size_t offset_ = 0;
  int ticks_read_ = 0;
  v1::RecordingHeader header_;
};

}  // namespace packraid::wire
