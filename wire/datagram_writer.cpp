#include "wire/datagram_writer.hpp"

#include "wire/frames/internal/bits.hpp"
#include "wire/frames/internal/datagram_format.hpp"
#include "wire/frames/motion_messages.hpp"

namespace packraid::wire {
namespace {

/// However small the budget, for a few cues and entities.
constexpr int min_room_bits = 96 * 8;
/// For the counts of cues, and the first cue, whose fields have nothing to be a change from.
constexpr int cue_preamble_bits = 24 * 8;

/// Indexes into `DatagramContents::cues`.
struct CueRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// One for all the lanes of a thread, so that its memory stays in the cache.
EntityChanges& scratch_changes() {
  thread_local EntityChanges changes;
  return changes;
}

bool has_none_deferred(const Baseline& baseline) {
  return std::ranges::all_of(baseline.entities,
                             [&](const TrackedEntity& one) { return one.as_of == baseline.tick; });
}

template <class Out>
void write_datagram_header(Out& out, const DatagramHeader& header, const Baseline& before) {
  out.bits(static_cast<std::uint8_t>(DatagramKind::frame), 8);
  out.number(header.tick.count(), order_of::tick);
  out.number(before.tick > Ticks{} ? (header.tick - before.tick).count() : 0, order_of::baseline_age);
  out.number(header.epoch, order_of::count);
  out.number(header.stage, order_of::count);
  out.bits(header.playing, 1);
  out.bits(header.proven, 1);
  out.number(header.last_input, order_of::input);
  out.number(header.last_received_input - header.last_input, order_of::count);
  out.number(header.last_cue, order_of::cue_number);
}

/// What only its player is told, for the end of a frame. Good until the thread's next call.
std::string_view own_fields_of(const DatagramContents& contents) {
  thread_local v1::Frame fields;  // Both are kept for their memory.
  thread_local std::string bytes;
  const DatagramHeader& header = contents.header;
  if (!header.own_motion) return {};
  write_motion(*header.own_motion, *fields.mutable_own_motion());
  if (!header.own_movement) {
    fields.clear_own_movement();
  } else if (contents.baseline_has_own_movement) {
    fields.mutable_own_movement()->Clear();
  } else {
    write_own_movement(header.own_movement, *fields.mutable_own_movement());
  }
  fields.SerializeToString(&bytes);
  return bytes;
}

CueFields fields_of(const session::Cue& cue, Ticks frame_tick) {
  const auto whole = [](auto value) { return static_cast<std::int32_t>(value); };
  return {(frame_tick - cue.tick).count(),
          whole(cue.kind),
          whole(cue.source.value),
          whole(cue.target.value),
          cue.amount,
          to_centimetres(cue.position.x),
          to_centimetres(cue.position.y),
          to_centimetres(cue.position.z),
          whole(cue.attack)};
}

template <class Out>
void write_cue_fields(Out& out, const CueFields& cue, const CueFields& before) {
  for (std::size_t i = 0; i < cue.size(); ++i)
    out.number(zigzag(wrapping_minus(cue[i], before[i])), order_of::cue_fields[i]);
}

template <class Out>
void write_cues(Out& out, const DatagramContents& contents, CueRange range) {
  const auto cues = contents.cues.subspan(range.first, range.end - range.first);
  out.number(cues.size(), order_of::cue_count);
  out.number(cues.empty() ? 0 : contents.header.last_cue - cues.back().number, order_of::count);
  CueFields before{};
  for (const session::Cue& cue : cues) {
    const CueFields fields = fields_of(cue, contents.header.tick);
    write_cue_fields(out, fields, std::exchange(before, fields));
  }
}

/// New cues may take three quarters of the room from entities, and with repeats a third. Whatever entities
/// do not need is theirs too.
CueRange choose_cues(const DatagramContents& contents, int room, int entity_bits) {
  const auto bits_of = [&](std::size_t cue) {
    const Ticks tick = contents.header.tick;
    BitCounter size;
    if (cue > 0)
      write_cue_fields(size, fields_of(contents.cues[cue], tick), fields_of(contents.cues[cue - 1], tick));
    return size.count;
  };
  int taken = cue_preamble_bits;
  CueRange range{contents.repeated_cues, contents.repeated_cues};
  for (const int max = std::max(room - entity_bits, room * 3 / 4); range.end < contents.cues.size();
       ++range.end) {
    const int more = bits_of(range.end);
    if (taken + more > max && range.end > range.first) break;
    taken += more;
  }
  for (const int max = std::max(room - entity_bits, room / 3); range.first > 0; --range.first) {
    taken += bits_of(range.first - 1);
    if (taken > max) break;
  }
  return range;
}

void write_everything(const DatagramContents& contents, const WholeChanges::Change& change,
                      WrittenDatagram& written) {
  BitWriter out(written.bytes);
  write_datagram_header(out, contents.header, *change.before);
  write_cues(out, contents, {0, contents.cues.size()});
  out.append(change.bytes, change.bits);
  out.finish();
  written.bytes += own_fields_of(contents);
  written.baseline = change.after;
  written.cues_end = contents.cues.size();
  written.deferred_some = false;
}

}  // namespace

const SharedBaseline& no_baseline() {
  static const SharedBaseline nothing = std::make_shared<const Baseline>();
  return nothing;
}

const WholeChanges::Change& WholeChanges::from(const SharedBaseline& before,
                                               const DatagramContents& contents) {
  const Ticks tick = contents.header.tick;
  if (!changes_.empty() && changes_.front().after->tick != tick) changes_.clear();
  // Players who are shown different fields share nothing.
  const auto has_same_fields = [&](const Change& other) {
    return std::ranges::equal(other.after->fields, contents.fields);
  };
  for (const Change& known : changes_) {
    if (known.before == before && has_same_fields(known)) return known;
  }

  EntityChanges& entities = scratch_changes();
  entities.compare(*before, contents.entities, contents.fields, tick);
  Change change{before};
  BitWriter out(change.bytes);
  entities.write(out);
  change.bits = out.finish();
  // The result does not depend on the baseline's speeds, so lanes whose histories have differed meet again.
  const auto twin = std::ranges::find_if(changes_, [&](const Change& other) {
    return other.before->tick == before->tick && has_none_deferred(*other.before) &&
           has_none_deferred(*before) && has_same_fields(other);
  });
  change.after = twin != changes_.end() ? twin->after : std::make_shared<const Baseline>(entities.result());
  return changes_.emplace_back(std::move(change));
}

bool DatagramWriter::write(const DatagramContents& contents, const SharedBaseline& before, std::size_t budget,
                           WholeChanges& shared, WrittenDatagram& out) {
  if (deferrals_.empty()) {
    write_everything(contents, shared.from(before, contents), out);
    if (out.bytes.size() <= std::min(budget, max_datagram_payload)) return true;
  }
  return write_what_fits(contents, *before, budget, out);
}

bool DatagramWriter::write_what_fits(const DatagramContents& contents, const Baseline& before,
                                     std::size_t budget, WrittenDatagram& out) {
  EntityChanges& entities = scratch_changes();
  entities.compare(before, contents.entities, contents.fields, contents.header.tick);
  const std::string_view own_fields = own_fields_of(contents);
  BitCounter fixed{entities.listing_bits() + 8 * static_cast<int>(own_fields.size())};
  write_datagram_header(fixed, contents.header, before);
  const int max_room = static_cast<int>(max_datagram_payload) * 8 - fixed.count;
  const int room = std::min(std::max(static_cast<int>(budget) * 8 - fixed.count, min_room_bits), max_room);
  if (room < min_room_bits) return false;

  const CueRange cues = choose_cues(contents, room, entities.measure());
  BitCounter cue_bits;
  write_cues(cue_bits, contents, cues);
  const int max_entity_bits = max_room - cue_bits.count;
  if (entities.defer(room - cue_bits.count, max_entity_bits, contents.viewer, deferrals_) > max_entity_bits) {
    // The stream brings every entity now, so those with many fields can wait anew for a frame with room.
    if (!contents.fields.empty()) deferrals_.clear();
    return false;
  }

  BitWriter bits(out.bytes);
  write_datagram_header(bits, contents.header, before);
  write_cues(bits, contents, cues);
  entities.write(bits);
  bits.finish();
  out.bytes += own_fields;
  out.baseline = std::make_shared<const Baseline>(entities.result());
  out.cues_end = cues.end;
  out.deferred_some = !deferrals_.empty();
  return true;
}

}  // namespace packraid::wire
