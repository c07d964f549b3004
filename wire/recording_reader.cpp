#include "wire/recording_reader.hpp"

#include <algorithm>

#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"
#include "sim/session/plan.hpp"

namespace packraid::wire {
namespace {

Error flaw(std::string how) { return fail("RECORDING_DAMAGED", "{}", std::move(how)); }

Error damage_at(std::size_t offset, std::string_view what, const Error& how) {
  return flaw(fmt::format("the recording is damaged at byte {}: {} {}", offset, what, how.message));
}

RecordKind kind_of(std::string_view body) { return body.empty() ? RecordKind{} : RecordKind{body.front()}; }

bool is_tick(std::string_view body) {
  return kind_of(body) == RecordKind::tick || kind_of(body) == RecordKind::key_tick;
}

const char* part_name(RecordKind kind) { return kind == RecordKind::stage ? "a stage" : "a level"; }

Status parse_payload(std::string_view payload, google::protobuf::MessageLite& message) {
  if (message.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) return {};
  return flaw("cannot be parsed");
}

Status parse_compressed(std::string_view body, std::size_t max_bytes,
                        google::protobuf::MessageLite& message) {
  const std::string payload = TRY(Inflater().expand(body.substr(1), max_bytes));
  return parse_payload(payload, message);
}

}  // namespace

RecordingReader::RecordingReader(std::shared_ptr<std::string> bytes, Index index)
    : bytes_(std::move(bytes)), index_(std::move(index)), offset_(index_.begin) {}

Result<RecordingReader> RecordingReader::open(std::string bytes) {
  if (!bytes.starts_with(recording_magic) || bytes.size() < first_record_offset) {
    return fail("NOT_A_RECORDING",
                "this is not a packraid recording, or its line ends were converted as if it were text");
  }
  const std::uint32_t version = word_at(bytes, recording_magic.size());
  if (version > recording_version) {
    return fail("RECORDING_TOO_NEW", "the recording has format {}, and this packraid reads up to format {}",
                version, recording_version);
  }
  RecordingReader reader(std::make_shared<std::string>(std::move(bytes)), {.format = std::max(version, 1U)});
  if (const Status read = reader.read_header(); !read)
    return damage_at(first_record_offset, "its header", read.error());
  reader.scan();
  return reader;
}

Status RecordingReader::read_header() {
  const std::string_view body = TRY(unframe_record(std::string_view(*bytes_).substr(first_record_offset)));
  offset_ = index_.begin = index_.end = first_record_offset + record_framing_bytes + body.size();
  if (format() == 1) return parse_payload(body, index_.header);
  if (kind_of(body) != RecordKind::header) return flaw("is missing");
  return parse_compressed(body, max_description_bytes, index_.header);
}

void RecordingReader::extend(std::string_view records) {
  *bytes_ += records;
  scan();
}

void RecordingReader::scan() {
  while (index_.end < bytes_->size() && !index_.damage) {
    const Result<std::string_view> body = unframe_record(std::string_view(*bytes_).substr(index_.end));
    if (const Status added = body ? add_to_index(*body) : body.error(); !added) {
      index_.damage = damage_at(index_.end, fmt::format("tick {}", index_.ticks + 1), added.error());
    } else {
      index_.end += record_framing_bytes + body->size();
    }
  }
}

Status RecordingReader::add_to_index(std::string_view body) {
  const RecordKind kind = format() == 1 ? RecordKind::tick : kind_of(body);
  switch (kind) {
    case RecordKind::key_tick:
      index_.keys.push_back({++index_.ticks, index_.end});
      return {};
    case RecordKind::tick:
      if (format() > 1 &&
          (index_.keys.empty() || index_.ticks + 1 - index_.keys.back().tick >= max_ticks_per_key))
        return flaw("should be a key frame");
      ++index_.ticks;
      return {};
    case RecordKind::mark: {
      if (index_.marks.size() == max_marks) return flaw(fmt::format("follows over {} marks", max_marks));
      v1::RecordedMark mark;
      if (!parse_compressed(body, max_mark_bytes, mark)) return flaw("follows a mark that cannot be read");
      index_.marks.push_back(std::move(mark));
      return {};
    }
    case RecordKind::stage:
    case RecordKind::level:
    case RecordKind::mesh:
      if (count(kind) == session::max_stages)
        return flaw(fmt::format("follows over {} stages or levels", session::max_stages));
      index_.parts.push_back({kind, index_.end});
      return {};
    default:  // A kind from a later release.
      return {};
  }
}

std::string_view RecordingReader::body_at(std::size_t offset) const {
  return std::string_view(*bytes_).substr(offset + record_framing_bytes, word_at(*bytes_, offset));
}

std::size_t RecordingReader::count(RecordKind kind) const {
  return std::ranges::count(index_.parts, kind, &Part::kind);
}

Result<std::string> RecordingReader::payload(RecordKind kind, std::size_t index,
                                             std::size_t max_bytes) const {
  for (const Part& part : index_.parts) {
    if (part.kind != kind || index-- > 0) continue;
    Result<std::string> expanded = Inflater().expand(body_at(part.offset).substr(1), max_bytes);
    if (!expanded) return damage_at(part.offset, part_name(kind), expanded.error());
    return expanded;
  }
  return index_.damage.value_or(damage_at(index_.end, part_name(kind), flaw("is missing")));
}

Status RecordingReader::parse(RecordKind kind, std::size_t index,
                              google::protobuf::MessageLite& message) const {
  const std::string bytes = TRY(payload(kind, index, max_description_bytes));
  if (parse_payload(bytes, message)) return {};
  return flaw(fmt::format("the recording is damaged: {} cannot be parsed", part_name(kind)));
}

Result<std::optional<v1::RecordedTick>> RecordingReader::next() {
  std::optional<v1::RecordedTick> tick;
  if (position_ < index_.ticks) {
    while (format() > 1 && !is_tick(body_at(offset_)))
      offset_ += record_framing_bytes + body_at(offset_).size();
    const std::string_view body = body_at(offset_);
    const Status read = read_tick(body, tick.emplace());
    if (read) {
      offset_ += record_framing_bytes + body.size();
      ++position_;
      return tick;
    }
    index_.ticks = position_;
    index_.damage = damage_at(offset_, fmt::format("tick {}", position_ + 1), read.error());
  }
  if (index_.damage) return *index_.damage;
  return tick;
}

Status RecordingReader::read_tick(std::string_view body, v1::RecordedTick& tick) {
  if (format() == 1) {
    if (body.size() > max_tick_bytes)
      return flaw(fmt::format("holds more than the limit of {} bytes", max_tick_bytes));
    return parse_payload(body, tick);
  }
  if (kind_of(body) == RecordKind::key_tick) {
    inflater_.reset();
    bytes_since_key_ = 0;
  }
  if (bytes_since_key_ >= max_bytes_per_key) return flaw("should be a key frame");
  const std::string bytes = TRY(inflater_.expand(body.substr(1), max_tick_bytes));
  bytes_since_key_ += bytes.size();
  return parse_payload(bytes, tick);
}

RecordingReader::Key RecordingReader::key_at(int tick) const {
  const auto after = std::ranges::upper_bound(index_.keys, std::min(tick, index_.ticks), {}, &Key::tick);
  return after == index_.keys.begin() ? Key{1, index_.begin} : *std::prev(after);
}

void RecordingReader::go_to_key_before(int tick) {
  const Key key = key_at(tick);
  offset_ = key.offset;
  position_ = key.tick - 1;
}

}  // namespace packraid::wire
