#include "wire/entity_changes.hpp"

#include "wire/entity_priority.hpp"
#include "wire/frames/entity_fields.hpp"
#include "wire/frames/internal/bits.hpp"
#include "wire/frames/internal/datagram_format.hpp"

namespace packraid::wire {
namespace {

/// After that the frame is given up, so that the stream brings the entity.
constexpr Ticks max_wait_for_room = std::chrono::seconds(1);

EntityChange change_between(const TrackedEntity& before, const EntityRow& row, std::uint8_t game_fields,
                            Ticks tick) {
  using Field = v1::Entity;
  const auto& was = before.row.fields;
  EntityChange change{.before = &before,
                      .row = &row,
                      .differs = game_fields > 0 || was != row.fields,
                      .game_fields = game_fields};
  if (!change.differs) return change;
  const std::int32_t turn = turn_between(was[Field::YAW], row.fields[Field::YAW]);
  change.motion = {zigzag(wrapping_minus(row.fields[Field::X], expected_x(before, tick))),
                   zigzag(wrapping_minus(row.fields[Field::Z], expected_z(before, tick))), zigzag(turn)};
  change.turned_yaw = turned_by(was[Field::YAW], turn);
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
void write_change(Out& out, const EntityChange& change, FieldSpan game_changes, int move_order,
                  int turn_order) {
  out.number(change.motion[0], move_order);
  out.number(change.motion[1], move_order);
  out.number(change.motion[2], turn_order);
  out.number((change.other_fields == 0 ? 0 : std::popcount(change.other_fields)) + change.game_fields,
             order_of::count);
  int next = 0;
  for (std::uint32_t left = change.other_fields; left != 0; left &= left - 1) {
    const int field = std::countr_zero(left);
    const std::int32_t was = field == v1::Entity::YAW ? change.turned_yaw : change.before->row.fields[field];
    out.number(field - std::exchange(next, field + 1), order_of::field_gap);
    out.number(zigzag(wrapping_minus(change.row->fields[field], was)), order_of::field_change);
  }
  for (const session::FieldValue& one : game_changes) {
    const int field = static_cast<int>(first_game_field) + one.field;
    out.number(field - std::exchange(next, field + 1), order_of::field_gap);
    out.number(zigzag(one.value), order_of::field_change);
  }
}

}  // namespace

struct EntityChanges::Claim {
  EntityChange* change = nullptr;
  Ticks since{};
  float strength = 0;
};

void EntityChanges::compare(const Baseline& before, std::span<const EntityRow> rows, FieldSpan fields,
                            Ticks tick) {
  static constexpr TrackedEntity blank;
  tick_ = tick;
  changes_.clear();
  id_runs_.clear();
  defers_some_ = false;
  fields_before_ = before.fields;
  fields_after_ = fields;
  list_field_changes(fields_before_, fields_after_, field_changes_);
  const bool has_field_changes = !field_changes_.empty();
  OrderChoice moves;
  OrderChoice turns;
  auto old = before.entities.begin();
  const auto end = before.entities.end();
  for (const EntityRow& row : rows) {
    for (; old != end && old->row.id < row.id; ++old) list_id(old->row.id);
    const bool was_there = old != end && old->row.id == row.id;
    if (!was_there) list_id(row.id);
    const std::size_t game_fields = has_field_changes ? fields_of_entity(field_changes_, row.id).size() : 0;
    const EntityChange& change =
        changes_.emplace_back(change_between(was_there ? *old++ : blank, row, game_fields, tick));
    if (!change.differs) continue;
    moves.add(change.motion[0]);
    moves.add(change.motion[1]);
    turns.add(change.motion[2]);
  }
  for (; old != end; ++old) list_id(old->row.id);
  move_order_ = moves.best();
  turn_order_ = turns.best();
}

FieldSpan EntityChanges::game_changes_of(const EntityChange& change) const {
  return change.game_fields == 0 ? FieldSpan() : fields_of_entity(field_changes_, change.row->id);
}

void EntityChanges::list_id(std::uint32_t id) {
  if (id_runs_.empty() || id_runs_.back().first + id_runs_.back().length != id) id_runs_.push_back({id, 0});
  ++id_runs_.back().length;
}

int EntityChanges::listing_bits() const {
  BitCounter size{1 + 2 * bits_of_an_order};
  write_id_runs(size, id_runs_);
  // Each says whether it is deferred, and one that is the same as before never is, and says that too.
  const auto same = std::ranges::count(changes_, false, &EntityChange::differs);
  return size.count + static_cast<int>(std::ssize(changes_) + same);
}

int EntityChanges::measure() {
  int total = 0;
  for (EntityChange& change : changes_) {
    if (!change.differs) continue;
    BitCounter size{1};
    write_change(size, change, game_changes_of(change), move_order_, turn_order_);
    total += change.bits = size.count;
  }
  return total;
}

int EntityChanges::defer(int room, int max_room, EntityId viewer, std::vector<Deferral>& deferrals) {
  constexpr int always_described = 2;
  std::vector<Claim> claims = claims_of(viewer, deferrals);
  std::ranges::sort(claims, {},
                    [](const Claim& one) { return std::pair(-one.strength, one.change->row->id); });
  int taken = 0;
  deferrals.clear();
  for (const Claim& claim : claims) {
    EntityChange& change = *claim.change;
    const auto place = &claim - claims.data();
    const bool can_wait = place > 0 && change.game_fields > 0 && tick_ - claim.since < max_wait_for_room;
    const int end = taken + change.bits;
    change.deferred = place < always_described ? can_wait && end > max_room : end > room;
    if (change.deferred) deferrals.push_back({change.row->id, claim.since});
    if (!change.deferred) taken += change.bits;
  }
  std::ranges::sort(deferrals, {}, &Deferral::id);
  defers_some_ = !deferrals.empty();
  return taken;
}

std::vector<EntityChanges::Claim> EntityChanges::claims_of(EntityId viewer,
                                                           std::span<const Deferral> deferrals) {
  const auto own =
      std::ranges::find(changes_, viewer.value, [](const EntityChange& one) { return one.row->id; });
  const EntityRow viewers_row = own != changes_.end() ? *own->row : EntityRow{viewer.value};
  std::vector<Claim> claims;
  auto deferral = deferrals.begin();
  for (EntityChange& change : changes_) {
    if (!change.differs) continue;
    const std::uint32_t id = change.row->id;
    while (deferral != deferrals.end() && deferral->id < id) ++deferral;
    const Ticks since = deferral != deferrals.end() && deferral->id == id ? deferral->since : tick_;
    const auto waited = static_cast<float>((tick_ - since).count() + 1);
    claims.push_back(
        {&change, since, id == viewer.value ? INFINITY : waited * importance_of(*change.row, viewers_row)});
  }
  return claims;
}

void EntityChanges::write(BitWriter& out) const {
  write_id_runs(out, id_runs_);
  out.bits(defers_some_, 1);
  out.bits(move_order_, bits_of_an_order);
  out.bits(turn_order_, bits_of_an_order);
  for (const EntityChange& change : changes_) {
    if (defers_some_) out.bits(change.deferred, 1);
    if (!change.deferred) out.bits(change.differs, 1);
    if (!change.deferred && change.differs)
      write_change(out, change, game_changes_of(change), move_order_, turn_order_);
  }
}

Baseline EntityChanges::result() const {
  Baseline after{tick_};
  after.entities.reserve(changes_.size());
  for (const EntityChange& change : changes_) {
    after.entities.push_back(change.deferred ? *change.before
                                             : tracked_at(tick_, *change.row, *change.before));
    after.entities.back().row.id = change.row->id;
  }
  if (fields_before_.empty() && fields_after_.empty()) return after;
  after.fields.reserve(fields_after_.size());
  for (const EntityChange& change : changes_) {
    std::ranges::copy(fields_of_entity(change.deferred ? fields_before_ : fields_after_, change.row->id),
                      std::back_inserter(after.fields));
  }
  return after;
}

}  // namespace packraid::wire
