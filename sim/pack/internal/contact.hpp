#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>

#include "sim/pack/enemies.hpp"

namespace packraid::pack {

/// Proof that one member saw one player itself at the last decision. Only `Sight` makes one, and no attack
/// starts or goes on without it.
class Contact {
 public:
  Seat seat() const { return seat_; }
  Vec3 feet() const { return feet_; }
  Vec3 eye() const { return eye_; }

 private:
  friend class Sight;
  Contact(Seat seat, Vec3 feet, Vec3 eye) : seat_(seat), feet_(feet), eye_(eye) {}

  Seat seat_;
  Vec3 feet_;
  Vec3 eye_;
};

struct Viewpoint {
  Vec3 eye{};
  Vec2 facing{};
  float range = 0;
  float min_cosine = -1;  ///< Of the angle between the facing and what is in view.
};

Look look_at(Vec3 point, const Viewpoint& view, const world::Terrain& terrain);

/// What one member saw and missed at the last decision.
class Sight {
 public:
  struct Glimpse {
    Vec3 feet{};
    float eye_y = 0;
  };

  void sample(const Viewpoint& view, std::span<const Target> players, const world::Terrain& terrain,
              Ticks now);
  void withdraw(Seat seat);
  void withdraw_all();

  bool sees(Seat seat) const { return looks_[seat.value] == Look::seen; }
  std::optional<Contact> contact(Seat seat) const {
    if (!sees(seat)) return std::nullopt;
    const auto& [feet, eye_y] = glimpses_[seat.value];
    return Contact(seat, feet, {feet.x, eye_y, feet.z});
  }
  Look look(Seat seat) const { return looks_[seat.value]; }
  /// A bit for each seat that is seen.
  std::uint16_t seen() const { return seen_; }
  Vec3 sampled_from() const { return eye_; }
  Ticks sampled_at() const { return sampled_at_; }
  /// Every member, for the state hash.
  auto fields() const {
    const auto& [seen_seats, looks, eye, sampled, glimpses] = *this;
    return std::tie(seen_seats, looks, eye, sampled, glimpses);
  }

 private:
  std::uint16_t seen_ = 0;
  std::array<Look, max_seats> looks_{};
  Vec3 eye_{};
  Ticks sampled_at_{};
  std::array<Glimpse, max_seats> glimpses_{};
};

}  // namespace packraid::pack
