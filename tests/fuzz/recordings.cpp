#include <algorithm>

#include "tests/fuzz/targets.hpp"
#include "wire/frames/frame_delta.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/recorded_level.hpp"
#include "wire/recording.hpp"
#include "wire/session_messages.hpp"
#include "wire/state_reader.hpp"

namespace packraid::fuzz {
namespace {

using wire::RecordKind;

v1::RecordedTick seed_tick() {
  v1::RecordedTick tick;
  tick.set_state_hash(0x5eed);
  tick.add_calls()->set_kind(v1::RecordedCall::JOIN);
  wire::write_input({.sequence = 1, .move = {0, 1}, .aim = {1, 0, 0}, .buttons = 3, .viewed_tick = Ticks(9)},
                    *tick.add_calls()->mutable_input());
  v1::RecordedState& state = *tick.mutable_state();
  std::vector<wire::EntityRow> rows{{1}, {17}};
  rows[0].fields[v1::Entity::KIND] = v1::Entity::PLAYER;
  rows[1].fields[v1::Entity::KIND] = v1::Entity::ENEMY;
  wire::write_delta({}, rows, *state.mutable_frame());
  wire::write_field_delta({}, wire::FieldList{{EntityId{17}, 2, 5}}, *state.mutable_frame());
  state.mutable_frame()->add_cues()->set_number(1);
  state.mutable_frame()->mutable_run()->set_epoch(1);
  state.add_enemies()->set_id(17);
  state.mutable_enemies(0)->add_looks()->set_outcome("seen");
  state.add_routes()->mutable_path_cm()->Resize(6, 100);
  state.add_catalog()->set_id(1);
  state.add_squads()->add_members()->set_id(17);
  for (auto* change : {state.mutable_enemy_change(), state.mutable_route_change(),
                       state.mutable_catalog_change(), state.mutable_squad_change()}) {
    change->set_size(1);
    change->add_places(0);
  }
  return tick;
}

v1::RecordedLevel seed_level() {
  v1::RecordedLevel level;
  level.set_max_slope_deg(46);
  level.add_areas()->set_area(1);
  level.add_cover()->mutable_size()->set_x(1);
  level.add_marker_lists()->add_markers()->set_priority(1);
  return level;
}

std::string format_line(std::uint32_t format) {
  return std::string(wire::recording_magic) + wire::encode_word(format);
}

/// Lets mutated records past their checksums and, if they are taken as not yet compressed, past zlib.
std::string reframed(std::string_view bytes, bool compress) {
  std::string result(bytes.substr(0, wire::first_record_offset));
  wire::Deflater ticks;
  for (std::size_t at = result.size(); at + wire::record_framing_bytes <= bytes.size();) {
    const std::string_view body = bytes.substr(at + wire::record_framing_bytes, wire::word_at(bytes, at));
    at += wire::record_framing_bytes + body.size();
    if (!compress || body.empty()) {
      result += wire::frame_record(body);
      continue;
    }
    if (RecordKind{body[0]} != RecordKind::tick) ticks.reset();
    result += wire::frame_record(body[0] + ticks.compress(body.substr(1)));
  }
  return result;
}

/// Format 1 as it is; format 2 as it is, and before compression.
std::vector<std::string> recording_seeds() {
  v1::RecordingHeader header;
  header.set_build("0.1.0");
  header.set_seed(7);
  v1::RecordedTick last;
  last.set_last(true);
  std::string first = format_line(1);
  for (const std::string& body :
       {header.SerializeAsString(), seed_tick().SerializeAsString(), last.SerializeAsString()})
    first += wire::frame_record(body);

  v1::RecordedMark mark;
  mark.set_tick(2);
  std::string plain = format_line(2);
  for (const std::string& body : {"H" + header.SerializeAsString(), "L" + seed_level().SerializeAsString(),
                                  "G" + std::string(wire::mesh_bytes_per_triangle, 0),
                                  "K" + seed_tick().SerializeAsString(), "T" + last.SerializeAsString(),
                                  "K" + seed_tick().SerializeAsString(), "M" + mark.SerializeAsString()})
    plain += wire::frame_record(body);
  return {first, plain, reframed(plain, true)};
}

void check_inputs(const v1::RecordedTick& tick) {
  for (const v1::RecordedCall& call : tick.calls()) {
    const Result<session::Input> input = wire::read_input(call.input());
    if (!input) continue;
    v1::PlayerInput again;
    wire::write_input(*input, again);
    require(again.buttons() == call.input().buttons() && again.weapon() == call.input().weapon() &&
                again.viewed_tick() == call.input().viewed_tick(),
            "an input that is accepted loses nothing");
  }
}

template <class R>
bool read_or_refused(const R& result) {
  if (result.ok()) return true;
  const std::string& reason = result.error().reason;
  require(reason == "NOT_A_RECORDING" || reason == "RECORDING_TOO_NEW" || reason == "RECORDING_DAMAGED",
          "a refusal has a documented reason");
  return false;
}

/// Each tick up to the end or the damage, serialized.
std::vector<std::string> read_ticks(wire::RecordingReader reader) {
  std::vector<std::string> ticks;
  for (auto tick = reader.next(); read_or_refused(tick) && tick->has_value(); tick = reader.next()) {
    check_inputs(**tick);
    ticks.push_back((*tick)->SerializeAsString());
  }
  return ticks;
}

void check_levels(const wire::RecordingReader& reader) {
  for (std::size_t index = 0; index < reader.count(RecordKind::level); ++index) {
    v1::RecordedLevel level;
    const Result<std::string> mesh = reader.payload(RecordKind::mesh, index, wire::max_description_bytes);
    if (!read_or_refused(reader.parse(RecordKind::level, index, level)) || !read_or_refused(mesh)) continue;
    const Result<world::LevelSource> source = wire::read_level(level, *mesh);
    if (!read_or_refused(source)) continue;
    for (const auto list : world::marker_lists) {
      for (const world::Marker& marker : source->markers.*list)
        require(is_finite(marker.position), "a marker is somewhere");
    }
  }
}

void check_states(const wire::RecordingReader& reader) {
  wire::StateReader states(reader.from_start());
  std::vector<std::string> forward;
  for (int tick = 1; tick <= reader.tick_count(); ++tick) {
    const Result<wire::TickState> moment = states.at(tick);
    if (!read_or_refused(moment)) break;
    forward.push_back(moment->status.SerializeAsString());
  }
  for (int tick = static_cast<int>(forward.size()); tick > 0; tick /= 2) {
    const Result<wire::TickState> moment = states.at(tick);
    require(moment && moment->status.SerializeAsString() == forward[tick - 1],
            "a tick is the same however it is reached");
  }
}

void check_reading(const std::string& bytes) {
  const Result<wire::RecordingReader> reader = wire::RecordingReader::open(bytes);
  if (!read_or_refused(reader)) return;
  const std::vector<std::string> ticks = read_ticks(reader->from_start());
  check_levels(*reader);
  if (reader->format() > 1) check_states(*reader);
  if (reader->damage()) return;

  const Result<wire::RecordingReader> cut = wire::RecordingReader::open(bytes.substr(0, bytes.size() - 1));
  require(!read_or_refused(cut) || cut->damage(), "a recording that is cut short is noticed");
  if (!cut) return;
  const std::vector<std::string> before = read_ticks(cut->from_start());
  require(before.size() + 1 >= ticks.size() && std::ranges::mismatch(before, ticks).in1 == before.end(),
          "all before the damage is read as it was");
}

void check_recording(std::string_view bytes) {
  check_reading(std::string(bytes));
  for (const bool compress : {false, true}) check_reading(reframed(bytes, compress));
}

}  // namespace

Target recordings() { return {"recordings", recording_seeds, check_recording}; }

}  // namespace packraid::fuzz
