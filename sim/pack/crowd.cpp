#include "sim/pack/crowd.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace packraid::pack {
namespace {

/// Bodies further apart in height than this are on different floors.
constexpr float same_floor = 1.5F;

/// Neighbours, nearest first. Each is a squared distance, widened from a float; the bits that this leaves
/// free hold the neighbour's place from west to east, which settles ties.
using Nearest = decltype(Horde::nearest)::value_type;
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
void sort_west_to_east(Horde& horde) {
  std::vector<Standing>& order = horde.west_to_east;
  while (order.size() < horde.members.size())
    order.push_back({.member = static_cast<std::uint16_t>(order.size())});
  const auto key = [](const Standing& one) { return std::tuple(one.position.x, one.member); };
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Member& member = horde.members[order[i].member];
    const Standing moved{member.position(), member.breed->radius, order[i].member, member.alive};
    std::size_t place = i;
    for (; place > 0 && key(moved) < key(order[place - 1]); --place) order[place] = order[place - 1];
    order[place] = moved;
  }
}

/// Pairs one member with those to its east that are within `range`.
void pair_eastward(Horde& horde, std::size_t west, std::size_t end, float range) {
  const std::span<const Standing> order = horde.west_to_east;
  const auto line_to = [&](std::size_t east) { return order[east].position - order[west].position; };
  constexpr std::size_t at_once = 64;
  for (std::size_t first = west + 1; first < end; first += at_once) {
    std::uint64_t near = 0;
    for (std::size_t east = first; east < std::min(end, first + at_once); ++east) {
      const Vec3 line = line_to(east);
      const bool in_range = both(glm::dot(flat(line), flat(line)) <= squared(range), line.x <= range);
      near |= std::uint64_t{both(in_range, both(std::abs(line.y) <= same_floor, order[east].alive))}
              << (east - first);
    }
    for (; near != 0; near &= near - 1) {
      const std::size_t east = first + std::countr_zero(near);
      const Vec2 line = flat(line_to(east));
      add_neighbour(horde.nearest[west], glm::dot(line, line), east);
      add_neighbour(horde.nearest[east], glm::dot(line, line), west);
    }
  }
}

}  // namespace

void find_neighbours(Horde& horde) {
  sort_west_to_east(horde);
  const std::span<const Standing> order = horde.west_to_east;
  horde.nearest.resize(order.size());
  for (Nearest& nearest : horde.nearest) nearest.fill(nobody);
  float widest = 0;
  for (const Standing& one : order) {
    if (one.alive) widest = std::max(widest, one.radius);
  }
  for (std::size_t west = 0, end = 0; west < order.size(); ++west) {
    const float widest_range = 2 * widest + neighbourhood;
    while (end < order.size() && order[end].position.x - order[west].position.x <= widest_range) ++end;
    if (order[west].alive) pair_eastward(horde, west, end, order[west].radius + widest + neighbourhood);

    Jostle& jostle = horde.members[order[west].member].jostle;
    int count = 0;
    for (std::size_t i = 0; i < Jostle::max_neighbours; ++i) {
      jostle.neighbours[i] = order[place_of(horde.nearest[west][i])].member;
      count += static_cast<int>(horde.nearest[west][i] < nobody);
    }
    jostle.neighbour_count = count;
  }
}

bool queues_behind(const Member& member, const Member& other) {
  const auto charges = [](const Member& one) { return one.breed->melee() && one.bound_for(Purpose::direct); };
  return charges(member) && charges(other) && (other.halt == Halt::arrived || other.halt == Halt::crowded);
}

Crowd::Crowd(const Member& member, const Horde& horde, const Field& field) {
  const Vec3 position = member.position();
  const float own_radius = member.breed->radius;
  std::size_t count = 0;
  const auto add = [&](Vec3 feet, float radius, const Member* other) {
    const Vec3 offset = feet - position;
    const float spacing = radius + own_radius;
    bodies_[count] = {flat(offset), spacing, other};
    count += both(std::abs(offset.y) < same_floor,
                  glm::dot(flat(offset), flat(offset)) < squared(spacing + neighbourhood));
  };
  for (const Quarry& player : field.players) add(player.body.feet, player.body.radius, nullptr);
  const bool squeezing = field.now < member.jostle.squeeze_until;
  for (const std::uint16_t index : std::span(member.jostle.neighbours).first(member.jostle.neighbour_count)) {
    const Member& other = horde.members[index];
    if (other.alive && (!squeezing || queues_behind(member, other)))
      add(other.position(), other.breed->radius, &other);
  }
  count_ = count;
}

}  // namespace packraid::pack
