#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <utility>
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

  /// A spawn clears away the dead and adds its members after the rest, who keep their order and their past.
  void follow_spawn(std::span<const pack::Body> before, std::span<const pack::Body> after) {
    std::vector<Vec3> positions(after.size() * frames_);
    for (std::size_t member = 0, old = 0; member < after.size(); ++member) {
      while (old < before.size() && before[old].id != after[member].id) ++old;
      for (std::size_t frame = 0; frame < frames_; ++frame) {
        positions[frame * after.size() + member] =
            old < before.size() ? positions_[frame * members_ + old] : after[member].shape.feet;
      }
    }
    members_ = after.size();
    positions_ = std::move(positions);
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
