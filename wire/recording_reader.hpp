#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "packraid/v1/recording.pb.h"
#include "sim/core/result.hpp"
#include "wire/deflate.hpp"
#include "wire/recording_format.hpp"

namespace packraid::wire {

/// Reads a recording of any format, from bytes that anybody may have made. Whatever fails here fails with
/// RECORDING_DAMAGED, unless it says otherwise.
class RecordingReader {
 public:
  /// Checks the framing of all records, and parses only the header and the marks. Damage after the header is
  /// no failure: see `damage`. Also fails with NOT_A_RECORDING or RECORDING_TOO_NEW.
  static Result<RecordingReader> open(std::string bytes);
  /// Another reader of the same bytes, before its first tick.
  RecordingReader from_start() const { return {bytes_, index_}; }
  /// Adds whole records to the end. Not for a reader that shares its bytes.
  void extend(std::string_view records);

  std::uint32_t format() const { return index_.format; }
  std::size_t size_bytes() const { return bytes_->size(); }
  const v1::RecordingHeader& header() const { return index_.header; }
  const std::vector<v1::RecordedMark>& marks() const { return index_.marks; }
  /// How many ticks come before the end, or before the damage.
  int tick_count() const { return index_.ticks; }
  const std::optional<Error>& damage() const { return index_.damage; }

  /// How many stages, levels or meshes there are.
  std::size_t count(RecordKind kind) const;
  /// What one of them holds, if that is at most `max_bytes`.
  Result<std::string> payload(RecordKind kind, std::size_t index, std::size_t max_bytes) const;
  /// The same for a stage or a level, parsed.
  Status parse(RecordKind kind, std::size_t index, google::protobuf::MessageLite& message) const;

  /// Empty at the end. Damage is a failure once it is reached.
  Result<std::optional<v1::RecordedTick>> next();
  /// The number of the tick that `next` gave last.
  int position() const { return position_; }
  /// The last key frame at or before `tick`, or 1.
  int key_before(int tick) const { return key_at(tick).tick; }
  /// Makes `next` give that key frame.
  void go_to_key_before(int tick);

 private:
  struct Key {
    int tick = 0;
    std::size_t offset = 0;
  };
  struct Part {
    RecordKind kind{};
    std::size_t offset = 0;
  };
  struct Index {
    std::uint32_t format = 0;
    v1::RecordingHeader header;
    std::vector<v1::RecordedMark> marks;
    std::vector<Part> parts;
    std::vector<Key> keys;
    int ticks = 0;
    std::size_t begin = 0;  ///< Of the record after the header.
    std::size_t end = 0;    ///< Of the last whole record.
    std::optional<Error> damage;
  };

  RecordingReader(std::shared_ptr<std::string> bytes, Index index);
  Status read_header();
  void scan();
  Status add_to_index(std::string_view body);
  Key key_at(int tick) const;
  std::string_view body_at(std::size_t offset) const;
  Status read_tick(std::string_view body, v1::RecordedTick& tick);

  std::shared_ptr<std::string> bytes_;
  Index index_;
  std::size_t offset_ = 0;
  int position_ = 0;
  Inflater inflater_;
  std::size_t bytes_since_key_ = 0;
};

}  // namespace packraid::wire
