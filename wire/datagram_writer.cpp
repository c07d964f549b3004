#include "wire/datagram_writer.hpp"

#include <numeric>

#include "wire/entity_priority.hpp"
#include "wire/frames/internal/bits.hpp"
#include "wire/frames/internal/datagram_format.hpp"

namespace packraid::wire {
namespace {

/// However small the budget, for a few cues and entities.
constexpr int min_room_bits = 96 * 8;
/// For the counts of cues, and the first cue, whose fields have nothing to be a change from.
constexpr int cue_preamble_bits = 24 * 8;

/// How an entity differs from the baseline.
struct EntityChange {
  const TrackedEntity* before = nullptr;
  const EntityRow* row = nullptr;
  bool differs = false;
  bool deferred = false;
  std::array<std::uint32_t, 3> motion{};  ///< What X, Z and YAW are off by, zigzag.
  std::uint32_t other_fields = 0;         ///< A bit for each that is still wrong after that.
  std::int32_t turned_yaw = 0;
  int bits = 0;
};

struct IdRun {
  std::uint32_t first = 0;
  std::uint32_t length = 0;
};

EntityChange change_between(const TrackedEntity& before, const EntityRow& row, Ticks tick) {
  using Field = v1::Entity;
  constexpr std::int32_t half_a_turn = steps_per_turn / 2;
  const auto& was = before.row.fields;
  EntityChange change{.before = &before, .row = &row, .differs = was != row.fields};
  if (!change.differs) return change;
  const std::int32_t turn =
      (wrapping_plus(wrapping_minus(row.fields[Field::YAW], was[Field::YAW]), half_a_turn) &
       (steps_per_turn - 1)) -
      half_a_turn;
  change.motion = {zigzag(wrapping_minus(row.fields[Field::X], expected_x(before, tick))),
                   zigzag(wrapping_minus(row.fields[Field::Z], expected_z(before, tick))), zigzag(turn)};
  change.turned_yaw = wrapping_plus(was[Field::YAW], turn) & (steps_per_turn - 1);
  change.other_fields = (was[Field::Y] != row.fields[Field::Y] ? 1U << Field::Y : 0) |
                        (change.turned_yaw != row.fields[Field::YAW] ? 1U << Field::YAW : 0);
  if (std::equal(was.begin() + Field::PITCH, was.end(), row.fields.begin() + Field::PITCH)) return change;
  for (std::size_t field = Field::PITCH; field < entity_field_count; ++field)
    change.other_fields |= (was[field] != row.fields[field] ? 1U : 0U) << field;
  return change;
}

/// Finds the order in which some numbers take about the fewest bits: that of their median.
class OrderChoice {
 public:
  void add(std::uint32_t number) {
    ++with_width_[std::min<std::size_t>(std::bit_width(number), with_width_.size() - 1)];
    ++count_;
  }

  int best() const {
    int order = 0;
    for (int within = with_width_[0]; 2 * within < count_; within += with_width_[order]) ++order;
    return order;
  }

 private:
  std::array<int, 1U << bits_of_an_order> with_width_{};
  int count_ = 0;
};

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
void write_id_runs(Out& out, std::span<const IdRun> runs) {
  out.number(runs.size(), order_of::count);
  std::uint32_t next = 0;
  for (const IdRun& run : runs) {
    out.number(run.first - next, order_of::id_gap);
    out.number(run.length - 1, order_of::count);
    next = run.first + run.length;
  }
}

template <class Out>
void write_change(Out& out, const EntityChange& change, int move_order, int turn_order) {
  out.number(change.motion[0], move_order);
  out.number(change.motion[1], move_order);
  out.number(change.motion[2], turn_order);
  out.number(change.other_fields == 0 ? 0 : std::popcount(change.other_fields), order_of::count);
  int next = 0;
  for (std::uint32_t left = change.other_fields; left != 0; left &= left - 1) {
    const int field = std::countr_zero(left);
    const std::int32_t was = field == v1::Entity::YAW ? change.turned_yaw : change.before->row.fields[field];
    out.number(field - std::exchange(next, field + 1), order_of::field_gap);
    out.number(zigzag(wrapping_minus(change.row->fields[field], was)), order_of::field_change);
  }
}

/// One frame, from comparing through choosing to writing. It keeps its memory from frame to frame.
class FrameDraft {
 public:
  void compare(const DatagramContents& contents, const Baseline& before) {
    contents_ = &contents;
    before_ = &before;
    compare_entities();
    cues_.clear();
    for (const session::Cue& cue : contents.cues) cues_.push_back(fields_of(cue, tick()));
    first_cue_ = 0;
    cues_end_ = cues_.size();
    defers_some_ = false;
  }

  /// Leaves out what does not fit in `budget` bytes. False if nothing would.
  bool fit(std::size_t budget, std::vector<Deferral>& deferrals) {
    BitCounter listing;
    write_datagram_header(listing, contents_->header, *before_);
    write_id_runs(listing, id_runs_);
    // Should some be deferred, one that does not differ takes two bits and one that does takes one, or more.
    const auto same = std::ranges::count(changes_, false, &EntityChange::differs);
    const int fixed =
        listing.count + 1 + 2 * bits_of_an_order + static_cast<int>(std::ssize(changes_) + same);
    const int max_room = static_cast<int>(max_datagram_payload) * 8 - fixed;
    const int room = std::min(std::max(static_cast<int>(budget) * 8 - fixed, min_room_bits), max_room);
    if (room < min_room_bits) return false;

    int entity_bits = 0;
    for (EntityChange& change : changes_) {
      if (!change.differs) continue;
      BitCounter size{1};
      write_change(size, change, move_order_, turn_order_);
      entity_bits += change.bits = size.count;
    }
    choose_cues(room, entity_bits);
    BitCounter cue_bits;
    write_cues(cue_bits);
    if (cue_bits.count + entity_bits <= room) {
      deferrals.clear();
      return true;
    }
    return choose_entities(room - cue_bits.count, max_room - cue_bits.count, deferrals);
  }

  void write(WrittenDatagram& written) const {
    written.bytes.clear();
    BitWriter out(written.bytes);
    write_datagram_header(out, contents_->header, *before_);
    write_cues(out);
    write_id_runs(out, id_runs_);
    out.bits(defers_some_, 1);
    out.bits(move_order_, bits_of_an_order);
    out.bits(turn_order_, bits_of_an_order);
    std::vector<TrackedEntity>& tracked = written.baseline.entities;
    tracked.clear();
    for (const EntityChange& change : changes_) {
      if (defers_some_) out.bits(change.deferred, 1);
      if (!change.deferred) out.bits(change.differs, 1);
      if (!change.deferred && change.differs) write_change(out, change, move_order_, turn_order_);
      tracked.push_back(change.deferred ? *change.before : tracked_at(tick(), *change.row, *change.before));
      tracked.back().row.id = change.row->id;
    }
    out.finish();
    written.baseline.tick = tick();
    written.cues_end = cues_end_;
    written.deferred_some = defers_some_;
  }

 private:
  struct Claim {
    EntityChange* change = nullptr;
    Ticks since{};
    float strength = 0;
  };

  Ticks tick() const { return contents_->header.tick; }

  void list_id(std::uint32_t id) {
    if (id_runs_.empty() || id_runs_.back().first + id_runs_.back().length != id) id_runs_.push_back({id, 0});
    ++id_runs_.back().length;
  }

  void compare_entities() {
    static constexpr TrackedEntity blank;
    changes_.clear();
    id_runs_.clear();
    OrderChoice moves;
    OrderChoice turns;
    auto old = before_->entities.begin();
    const auto end = before_->entities.end();
    for (const EntityRow& row : contents_->entities) {
      for (; old != end && old->row.id < row.id; ++old) list_id(old->row.id);
      const bool was_there = old != end && old->row.id == row.id;
      if (!was_there) list_id(row.id);
      const EntityChange& change =
          changes_.emplace_back(change_between(was_there ? *old++ : blank, row, tick()));
      if (!change.differs) continue;
      moves.add(change.motion[0]);
      moves.add(change.motion[1]);
      turns.add(change.motion[2]);
    }
    for (; old != end; ++old) list_id(old->row.id);
    move_order_ = moves.best();
    turn_order_ = turns.best();
  }

  /// New cues may take three quarters of the room from entities, and with repeats a third. Whatever entities
  /// do not need is theirs too.
  void choose_cues(int room, int entity_bits) {
    const auto bits_of = [this](std::size_t cue) {
      BitCounter size;
      if (cue > 0) write_cue_fields(size, cues_[cue], cues_[cue - 1]);
      return size.count;
    };
    int taken = cue_preamble_bits;
    first_cue_ = cues_end_ = contents_->repeated_cues;
    for (const int max = std::max(room - entity_bits, room * 3 / 4); cues_end_ < cues_.size(); ++cues_end_) {
      const int more = bits_of(cues_end_);
      if (taken + more > max && cues_end_ > first_cue_) break;
      taken += more;
    }
    for (const int max = std::max(room - entity_bits, room / 3); first_cue_ > 0; --first_cue_) {
      taken += bits_of(first_cue_ - 1);
      if (taken > max) break;
    }
  }

  template <class Out>
  void write_cues(Out& out) const {
    const bool is_empty = first_cue_ == cues_end_;
    out.number(cues_end_ - first_cue_, order_of::cue_count);
    out.number(is_empty ? 0 : contents_->header.last_cue - contents_->cues[cues_end_ - 1].number,
               order_of::count);
    for (std::size_t i = first_cue_; i < cues_end_; ++i)
      write_cue_fields(out, cues_[i], i == first_cue_ ? CueFields{} : cues_[i - 1]);
  }

  /// The viewer and the strongest claim may exceed `room`, up to `max_room`.
  bool choose_entities(int room, int max_room, std::vector<Deferral>& deferrals) {
    constexpr int always_described = 2;
    std::vector<Claim> claims = claims_of_changes(deferrals);
    std::ranges::stable_sort(claims, std::greater(), &Claim::strength);
    int taken = 0;
    deferrals.clear();
    for (const Claim& claim : claims) {
      EntityChange& change = *claim.change;
      change.deferred = taken + change.bits > room && &claim - claims.data() >= always_described;
      if (change.deferred) deferrals.push_back({change.row->id, claim.since});
      if (!change.deferred) taken += change.bits;
    }
    std::ranges::sort(deferrals, {}, &Deferral::id);
    defers_some_ = !deferrals.empty();
    return taken <= max_room;
  }

  std::vector<Claim> claims_of_changes(std::span<const Deferral> deferrals) {
    const std::span<const EntityRow> rows = contents_->entities;
    const auto own = std::ranges::find(rows, contents_->viewer.value, &EntityRow::id);
    const EntityRow viewer = own != rows.end() ? *own : EntityRow{contents_->viewer.value};
    std::vector<Claim> claims;
    auto deferral = deferrals.begin();
    for (EntityChange& change : changes_) {
      if (!change.differs) continue;
      const std::uint32_t id = change.row->id;
      while (deferral != deferrals.end() && deferral->id < id) ++deferral;
      const Ticks since = deferral != deferrals.end() && deferral->id == id ? deferral->since : tick();
      const auto waited = static_cast<float>((tick() - since).count() + 1);
      claims.push_back(
          {&change, since, id == viewer.id ? INFINITY : waited * importance_of(*change.row, viewer)});
    }
    return claims;
  }

  const DatagramContents* contents_ = nullptr;
  const Baseline* before_ = nullptr;
  std::vector<IdRun> id_runs_;  ///< Of entities that have come or gone.
  std::vector<EntityChange> changes_;
  int move_order_ = 0;
  int turn_order_ = 0;
  bool defers_some_ = false;
  std::vector<CueFields> cues_;
  std::size_t first_cue_ = 0;
  std::size_t cues_end_ = 0;
};

}  // namespace

bool DatagramWriter::write(const DatagramContents& contents, const Baseline& before, std::size_t budget,
                           WrittenDatagram& out) {
  thread_local FrameDraft draft;  // Shared by the lanes of a thread, so that it stays in the cache.
  draft.compare(contents, before);
  if (!draft.fit(budget, deferrals_)) return false;
  draft.write(out);
  return true;
}

}  // namespace packraid::wire
