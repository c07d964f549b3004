#include "netsim/cohort/frame_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <tuple>

#include "sim/core/text.hpp"
#include "wire/frames/game_messages.hpp"

namespace packraid::netsim {
namespace {

bool is_in_snapshot(const client::Update& update, std::uint32_t id) {
  return std::ranges::binary_search(update.snapshot.entities, id, {}, &wire::EntityRow::id);
}

std::string fault_in_form(const client::Update& update, bool may_defer, int peer) {
  const Ticks tick = update.snapshot.tick;
  if (update.cues_through > tick) return "it has cues through a tick that is still to come";
  const bool is_whole = update.deferred.empty() && update.cues_through == tick;
  if (!is_whole && !may_defer) return "a frame of the stream left something for later";
  if (!is_whole && update.snapshot.phase > session::Phase::playing)
    return "the run is over, and its frame left something for later";
  if (!std::ranges::is_sorted(update.deferred, {}, &wire::DeferredEntity::id))
    return "its deferred entities are out of order";
  for (const wire::DeferredEntity& one : update.deferred) {
    if (one.id == entity_of_peer(peer).value) return "its own player was deferred";
    if (one.as_of.has_value() != is_in_snapshot(update, one.id) || one.as_of.value_or(tick) > tick)
      return fmt::format("entity {} is not shown as its deferral says", one.id);
  }
  return {};
}

/// `frames` end with the one to judge. `missing_for` has the frames in a row that each entity was missing
/// from.
std::string fault_in_lag(std::span<const PeerLog::Frame> frames, std::map<std::uint32_t, int>& missing_for) {
  const client::Update& update = frames.back().update;
  const Ticks too_old = std::ssize(frames) > max_frames_behind
                            ? frames[frames.size() - 1 - max_frames_behind].update.snapshot.tick
                            : Ticks::min();
  if (update.cues_through < too_old)
    return fmt::format("its cues were more than {} frames behind", max_frames_behind);
  std::map<std::uint32_t, int> before = std::exchange(missing_for, {});
  for (const wire::DeferredEntity& one : update.deferred) {
    if (!one.as_of) missing_for[one.id] = before[one.id] + 1;
    if (one.as_of ? *one.as_of < too_old : missing_for.at(one.id) > max_frames_behind)
      return fmt::format("entity {} was deferred for more than {} frames", one.id, max_frames_behind);
  }
  return {};
}

std::string field_in_words(const session::FieldValue& value, const session::Declarations& declared) {
  const std::string name = value.field < declared.fields.size() ? in_quotes(declared.fields[value.field].name)
                                                                : std::to_string(value.field);
  return fmt::format("the field {} of entity {}", name, value.entity.value);
}

}  // namespace

void FrameFindings::note(Ticks tick, int peer, std::string fault) {
  if (fault.empty() || (first_fault && first_fault->tick <= tick)) return;
  first_fault = {tick, peer, std::move(fault)};
}

void check_deferrals(const PeerLog& log, int peer, FrameFindings& findings) {
  std::map<std::uint32_t, int> missing_for;
  for (std::size_t count = 1; count <= log.frames.size(); ++count) {
    const client::Update& update = log.frames[count - 1].update;
    if (count > 1 && update.snapshot.tick < log.frames[count - 2].update.snapshot.tick)
      return findings.note(update.snapshot.tick, peer, "it got a frame that is out of order");
    findings.note(update.snapshot.tick, peer, fault_in_form(update, log.asked_for_datagrams, peer));
    findings.note(update.snapshot.tick, peer, fault_in_lag(std::span(log.frames).first(count), missing_for));
  }
}

// This does not call the server's own filter, whose faults it is there to find.
wire::FieldList fields_shown_to(EntityId viewer, const wire::Snapshot& snapshot, const wire::EntityRow& row,
                                const session::Declarations& declared) {
  const bool is_games_own = row.fields[v1::Entity::KIND] >= wire::first_game_kind;
  const EntityId owner{is_games_own ? static_cast<std::uint32_t>(row.fields[v1::Entity::SOURCE]) : row.id};
  const bool is_owner = seat_of(viewer) && owner == viewer;
  wire::FieldList shown;
  for (const session::FieldValue& one : wire::fields_of_entity(snapshot.fields, row.id)) {
    if (is_owner || one.field >= declared.fields.size() || !declared.fields[one.field].owner_only)
      shown.push_back(one);
  }
  return shown;
}

void check_owner_only_fields(const PeerLog& log, int peer, const session::Declarations& declared,
                             FrameFindings& findings) {
  for (const PeerLog::Frame& frame : log.frames) {
    const wire::Snapshot& got = frame.update.snapshot;
    if (got.fields.empty()) continue;
    for (const wire::EntityRow& row : got.entities) {
      const wire::FieldSpan shown = wire::fields_of_entity(got.fields, row.id);
      const wire::FieldList allowed = fields_shown_to(entity_of_peer(peer), got, row, declared);
      const auto leaked = std::ranges::mismatch(shown, allowed).in1;
      if (leaked == shown.end()) continue;
      return findings.note(
          got.tick, peer,
          fmt::format("it was shown {}, which is for its owner alone", field_in_words(*leaked, declared)));
    }
  }
}

Ticks shown_at(const client::Update& update, std::uint32_t id) {
  const auto found = std::ranges::lower_bound(update.deferred, id, {}, &wire::DeferredEntity::id);
  const bool is_deferred = found != update.deferred.end() && found->id == id && found->as_of;
  return is_deferred ? *found->as_of : update.snapshot.tick;
}

std::vector<std::uint32_t> ids_in(const client::Update& update) {
  std::vector<std::uint32_t> ids(update.snapshot.entities.size());
  std::ranges::transform(update.snapshot.entities, ids.begin(), &wire::EntityRow::id);
  for (const wire::DeferredEntity& one : update.deferred) {
    if (one.as_of) continue;
    ids.insert(std::ranges::find_if(ids, [&](std::uint32_t other) { return other > one.id; }), one.id);
  }
  return ids;
}

std::string difference_in_run(const wire::Snapshot& got, const wire::Snapshot& other) {
  const bool is_same = got.epoch == other.epoch && got.phase == other.phase && got.stage == other.stage;
  return is_same ? "" : "the epoch, phase or stage differs";
}

std::string difference_in_ids(const std::vector<std::uint32_t>& got,
                              const std::vector<std::uint32_t>& other) {
  const auto [mine, theirs] = std::ranges::mismatch(got, other);
  if (theirs != other.end() && (mine == got.end() || *theirs < *mine))
    return fmt::format("entity {} is missing", *theirs);
  return mine == got.end() ? "" : fmt::format("entity {} should not be there", *mine);
}

std::string difference_in_entity(const client::Update& update, const wire::EntityRow& got,
                                 const wire::EntityRow* other) {
  if (other != nullptr && got == *other) return {};
  const Ticks as_of = shown_at(update, got.id);
  if (as_of == update.snapshot.tick) return fmt::format("entity {} differs", got.id);
  return fmt::format("deferred entity {} differs from what it was at tick {}", got.id, as_of.count());
}

std::string difference_in_fields(wire::FieldSpan got, wire::FieldSpan other,
                                 const session::Declarations& declared) {
  const auto [mine, theirs] = std::ranges::mismatch(got, other);
  if (mine == got.end() && theirs == other.end()) return {};
  const bool is_mine_first = theirs == other.end() || (mine != got.end() && mine->field < theirs->field);
  return field_in_words(is_mine_first ? *mine : *theirs, declared) + " differs";
}

bool same_cue(const session::Cue& a, const session::Cue& b) {
  const auto fields = [](const session::Cue& cue) {
    return std::tie(cue.number, cue.kind, cue.source, cue.target, cue.amount);
  };
  return fields(a) == fields(b);
}

}  // namespace packraid::netsim
