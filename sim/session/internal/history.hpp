#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

#include "sim/pack/enemies.hpp"

namespace packraid::session {

/// Where each member stood at the end of the last few ticks, so that a shot meets what its shooter saw.
class History {
 public:
  History(std::size_t members, Ticks rewind)
      : members_(members), frames_(rewind.count() + 2), positions_(members_ * frames_) {}

  void record(Ticks tick, std::span<const pack::Body> bodies) {
    Vec3* position = positions_.data() + start_of(tick);
    for (const pack::Body& body : bodies) *position++ = body.shape.feet;
  }

  /// At `fraction` of the way from `tick` to the next. Both are recorded, unless `fraction` is 0.
  Vec3 position(std::size_t member, Ticks tick, float fraction) const {
    const Vec3 from = positions_[start_of(tick) + member];
    return from + (positions_[start_of(tick + Ticks{1}) + member] - from) * fraction;
  }
  /// Every member, for the state hash.
  auto fields() const {
    const auto& [members, frames, positions] = *this;
    return std::tie(members, frames, positions);
  }

 private:
  std::size_t start_of(Ticks tick) const { return tick.count() % frames_ * members_; }

  std::size_t members_;
  std::size_t frames_;
  std::vector<Vec3> positions_;
};

}  // namespace packraid::session
