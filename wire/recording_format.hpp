#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "sim/core/result.hpp"

// The framing and limits that the writer and the reader of recordings share. docs/replay.md describes them.
namespace packraid::wire {

constexpr std::uint32_t recording_version = 2;

// The line end makes a file that was converted as text fail at once.
constexpr std::string_view recording_magic = "packraid recording\n";
constexpr std::size_t word_bytes = 4;
constexpr std::size_t first_record_offset = recording_magic.size() + word_bytes;
constexpr std::size_t record_framing_bytes = 2 * word_bytes;

constexpr std::size_t max_recording_bytes = std::size_t{256} << 20U;
// These are sizes after decompression.
constexpr std::size_t max_tick_bytes = std::size_t{2} << 20U;
constexpr std::size_t max_mark_bytes = std::size_t{256} << 10U;
constexpr std::size_t max_description_bytes = std::size_t{6} << 20U;  ///< Of the header, a stage or a level.
constexpr std::size_t max_marks = 16;
/// Of all of a recording's levels together.
constexpr std::size_t max_carried_triangles = 4'000'000;

/// A key frame follows once either is reached, which bounds the work and the memory of a seek.
constexpr int max_ticks_per_key = 150;
constexpr std::size_t max_bytes_per_key = std::size_t{2} << 20U;

/// The first byte of a record, from format 2.
enum class RecordKind : char {
  header = 'H',
  stage = 'S',
  level = 'L',
  mesh = 'G',
  mark = 'M',
  key_tick = 'K',
  tick = 'T',
};

std::string encode_word(std::uint32_t value);
std::uint32_t word_at(std::string_view bytes, std::size_t offset);

/// `body` behind its length and checksum.
std::string frame_record(std::string_view body);
/// The body of the record that `bytes` begin with. The message of a failure says what is wrong with it.
Result<std::string_view> unframe_record(std::string_view bytes);

}  // namespace packraid::wire
