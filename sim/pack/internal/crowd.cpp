#include "sim/pack/internal/crowd.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace packraid::pack {
namespace {

/// Bodies further apart in height than this are on different floors: it is more than a ramp rises between
/// them.
constexpr float same_floor_m = 1.5F;
/// A member whose turn it is goes through its packmates from this far beyond its reach of the target.
constexpr float changing_places_m = 2.5F;

/// Neighbours, nearest first. Each is a squared distance, widened from a float; the bits that this leaves
/// free hold the neighbour's place from west to east, which settles ties.
///
/// That lets a neighbour be sorted in with `min` and `max` alone. Against a sorted array of (distance, place)
/// pairs, `find_neighbours` mispredicts a fifth as many branches with 320 enemies, and takes 4% of the time
/// of `bench_simulation` instead of 7%. With 32 enemies the gain is 0.3%.
using Nearest = decltype(Roster::nearest)::value_type;
constexpr double nobody = std::numeric_limits<double>::infinity();

void add_neighbour(Nearest& nearest, double distance_squared, std::uint16_t place) {
  const auto other = std::bit_cast<double>(std::bit_cast<std::uint64_t>(distance_squared) | place);
#pragma GCC unroll 8
  for (std::size_t i = nearest.size() - 1; i > 0; --i)
    nearest[i] = std::min(std::max(nearest[i - 1], other), nearest[i]);
  nearest[0] = std::min(nearest[0], other);
}

std::uint16_t place_of(double neighbour) {
  return static_cast<std::uint16_t>(std::bit_cast<std::uint64_t>(neighbour));
}

/// Members move little between decisions, so an insertion sort has little to do.
void sort_west_to_east(Roster& roster) {
  std::vector<SweepEntry>& order = roster.west_to_east;
  while (order.size() < roster.members.size())
    order.push_back({.member = static_cast<std::uint16_t>(order.size())});
  const auto key = [](const SweepEntry& one) { return std::tuple(one.position.x, one.member); };
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Member& member = roster.members[order[i].member];
    const SweepEntry moved{member.position(), member.type->radius, order[i].member, member.alive};
    std::size_t place = i;
    for (; place > 0 && key(moved) < key(order[place - 1]); --place) order[place] = order[place - 1];
    order[place] = moved;
  }
}

/// Pairs one member with those to its east that are within `range`.
void pair_eastward(Roster& roster, std::size_t west, std::size_t end, float range) {
  const std::span<const SweepEntry> order = roster.west_to_east;
  const auto line_to = [&](std::size_t east) { return order[east].position - order[west].position; };
  constexpr std::size_t at_once = std::numeric_limits<std::uint64_t>::digits;
  for (std::size_t first = west + 1; first < end; first += at_once) {
    std::uint64_t near = 0;
    for (std::size_t east = first; east < std::min(end, first + at_once); ++east) {
      const Vec3 line = line_to(east);
      const bool in_range = both(glm::dot(flat(line), flat(line)) <= squared(range), line.x <= range);
      near |= std::uint64_t{both(in_range, both(std::abs(line.y) <= same_floor_m, order[east].alive))}
              << (east - first);
    }
    for (; near != 0; near &= near - 1) {
      const std::size_t east = first + std::countr_zero(near);
      const Vec2 line = flat(line_to(east));
      add_neighbour(roster.nearest[west], glm::dot(line, line), east);
      add_neighbour(roster.nearest[east], glm::dot(line, line), west);
    }
  }
}

/// Going round those in the ring would lead off a ramp or ledge as often as to the place.
bool is_changing_places(const Member& member) {
  return (member.bound_for(Purpose::vantage) || member.bound_for(Purpose::give_way)) &&
         member.type->melee() && member.route.under_way() &&
         glm::distance(member.position(), member.stall.anchor) <
             member.type->attack.reach + changing_places_m;
}

}  // namespace

void find_neighbours(Roster& roster) {
  sort_west_to_east(roster);
  const std::span<const SweepEntry> order = roster.west_to_east;
  roster.nearest.resize(order.size());
  for (Nearest& nearest : roster.nearest) nearest.fill(nobody);
  float widest = 0;
  for (const SweepEntry& one : order) {
    if (one.alive) widest = std::max(widest, one.radius);
  }
  for (std::size_t west = 0, end = 0; west < order.size(); ++west) {
    const float widest_range = 2 * widest + neighbourhood_m;
    while (end < order.size() && order[end].position.x - order[west].position.x <= widest_range) ++end;
    if (order[west].alive) pair_eastward(roster, west, end, order[west].radius + widest + neighbourhood_m);

    AvoidanceState& avoidance = roster.members[order[west].member].avoidance;
    int count = 0;
    for (std::size_t i = 0; i < AvoidanceState::max_neighbours; ++i) {
      avoidance.neighbours[i] = order[place_of(roster.nearest[west][i])].member;
      count += static_cast<int>(roster.nearest[west][i] < nobody);
    }
    avoidance.neighbour_count = count;
  }
}

bool queues_behind(const Member& member, const Member& other) {
  const auto charges = [](const Member& one) { return one.type->melee() && one.bound_for(Purpose::direct); };
  return charges(member) && (charges(other) || (other.type->melee() && other.bound_for(Purpose::vantage))) &&
         (other.halt == Halt::arrived || other.halt == Halt::crowded) && member.route.next_link() == nullptr;
}

Crowd::Crowd(const Member& member, const Roster& roster, const TickContext& context) {
  const Vec3 position = member.position();
  const float own_radius = member.type->radius;
  std::size_t count = 0;
  // Where players jump, levels have ledges and crawl spaces, and one body can be clear above another.
  const bool by_height = context.tactics.answers_perches;
  const float below = by_height ? std::min(same_floor_m, member.type->height) : same_floor_m;
  const auto add = [&](Vec3 feet, float radius, float height, const Member* other) {
    const Vec3 offset = feet - position;
    const float spacing = radius + own_radius;
    bodies_[count] = {flat(offset), spacing, other};
    count +=
        both(both(offset.y < below, -offset.y < (by_height ? std::min(same_floor_m, height) : same_floor_m)),
             glm::dot(flat(offset), flat(offset)) < squared(spacing + neighbourhood_m));
  };
  for (const Target& player : context.players)
    add(player.body.feet, player.body.radius, player.body.height, nullptr);
  const bool squeezing = context.now < member.avoidance.squeeze_until || is_changing_places(member);
  for (const std::uint16_t index :
       std::span(member.avoidance.neighbours).first(member.avoidance.neighbour_count)) {
    const Member& other = roster.members[index];
    if (other.alive && !other.transit && (!squeezing || queues_behind(member, other)))
      add(other.position(), other.type->radius, other.type->height, &other);
  }
  count_ = count;
}

}  // namespace packraid::pack
