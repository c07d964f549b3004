#include "wire/recording_format.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <array>

#include "sim/core/fail.hpp"
#include "sim/core/state_hash.hpp"

namespace packraid::wire {
namespace {

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(StateHash().add(bytes).value());
}

}  // namespace

std::string encode_word(std::uint32_t value) {
  std::array<std::uint8_t, word_bytes> bytes{};
  google::protobuf::io::CodedOutputStream::WriteLittleEndian32ToArray(value, bytes.data());
  return {bytes.begin(), bytes.end()};
}

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t value = 0;
  google::protobuf::io::CodedInputStream::ReadLittleEndian32FromArray(
      reinterpret_cast<const std::uint8_t*>(bytes.data() + offset), &value);
  return value;
}

std::string frame_record(std::string_view body) {
  std::string record = encode_word(body.size()) + encode_word(checksum(body));
  record += body;
  return record;
}

Result<std::string_view> unframe_record(std::string_view bytes) {
  if (bytes.size() < record_framing_bytes || bytes.size() - record_framing_bytes < word_at(bytes, 0))
    return fail("RECORDING_DAMAGED", "is cut short");
  const std::string_view body = bytes.substr(record_framing_bytes, word_at(bytes, 0));
  if (checksum(body) != word_at(bytes, word_bytes))
    return fail("RECORDING_DAMAGED", "does not match its checksum");
  return body;
}

}  // namespace packraid::wire
