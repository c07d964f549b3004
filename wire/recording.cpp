#include "wire/recording.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <array>

#include "sim/core/fail.hpp"
#include "sim/core/state_hash.hpp"
#include "sim/session/session.hpp"
#include "wire/session_messages.hpp"

namespace packraid::wire {
namespace {

// The line end makes a file that was converted as text fail at once.
constexpr std::string_view magic = "packraid recording\n";
constexpr std::size_t word_bytes = 4;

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

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(StateHash().add(bytes).value());
}

std::string record_of(const google::protobuf::MessageLite& message) {
  const std::string body = message.SerializeAsString();
  return encode_word(body.size()) + encode_word(checksum(body)) + body;
}

}  // namespace

std::string encode_start(const v1::RecordingHeader& header) {
  return std::string(magic) + encode_word(recording_version) + record_of(header);
}

std::string encode_tick(const v1::RecordedTick& tick) { return record_of(tick); }

Status apply(const v1::RecordedCall& call, session::Session& session) {
  if (call.seat() >= most_seats)
    return fail(Code::invalid_argument, "BAD_SEAT", "there is no seat {}", call.seat());
  const Seat seat{static_cast<std::uint8_t>(call.seat())};
  switch (call.kind()) {
    case v1::RecordedCall::INPUT:
      return session.submit(seat, TRY(read_input(call.input())));
    case v1::RecordedCall::JOIN:
      return session.join(seat);
    case v1::RecordedCall::DISCONNECT:
      session.disconnect(seat);
      return {};
    case v1::RecordedCall::LEAVE:
      session.leave(seat);
      return {};
    case v1::RecordedCall::RESET:
      session.reset();
      return {};
    case v1::RecordedCall::END:
      session.end();
      return {};
    default:
      return fail(Code::invalid_argument, "BAD_REQUEST", "call {} is not known",
                  static_cast<int>(call.kind()));
  }
}

Result<RecordingReader> RecordingReader::open(std::string bytes) {
  if (!bytes.starts_with(magic) || bytes.size() < magic.size() + word_bytes) {
    return Error{Code::invalid_argument, "NOT_A_RECORDING",
                 "this is not a packraid recording, or its line ends were converted as if it were text"};
  }
  if (const std::uint32_t version = word_at(bytes, magic.size()); version > recording_version) {
    return fail(Code::failed_precondition, "RECORDING_TOO_NEW",
                "the recording has format {}, and this packraid reads up to format {}", version,
                recording_version);
  }
  RecordingReader reader(std::move(bytes));
  reader.offset_ = magic.size() + word_bytes;
  TRY(reader.read_record(reader.header_, "its header"));
  return reader;
}

Result<std::optional<v1::RecordedTick>> RecordingReader::next() {
  std::optional<v1::RecordedTick> tick;
  if (offset_ < bytes_.size()) TRY(read_record(tick.emplace(), fmt::format("tick {}", ++ticks_read_)));
  return tick;
}

Status RecordingReader::read_record(google::protobuf::MessageLite& message, std::string_view what) {
  const auto damaged = [&](std::string_view how) {
    return fail(Code::data_loss, "RECORDING_DAMAGED", "the recording is damaged at byte {}: {} {}", offset_,
                what, how);
  };
  const std::string_view rest = std::string_view(bytes_).substr(offset_);
  constexpr std::size_t framing = 2 * word_bytes;
  if (rest.size() < framing || rest.size() - framing < word_at(rest, 0)) return damaged("is cut short");
  const std::string_view body = rest.substr(framing, word_at(rest, 0));
  if (checksum(body) != word_at(rest, word_bytes)) return damaged("does not match its checksum");
  if (!message.ParseFromArray(body.data(), static_cast<int>(body.size()))) return damaged("cannot be parsed");
  offset_ += framing + body.size();
  return {};
}

}  // namespace packraid::wire
