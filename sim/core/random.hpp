#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace packraid {

/// Seeded random numbers (SplitMix64) that are the same with every standard library, which
/// `std::*_distribution` is not. Whoever knows the seed knows them all.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  std::uint64_t next();
  /// In [0, 1).
  double unit();
  /// In [low, high).
  double between(double low, double high) { return low + (high - low) * unit(); }
  /// In [0, count); `count` is positive.
  std::uint64_t below(std::uint64_t count) { return next() % count; }
  bool chance(double probability) { return unit() < probability; }
  /// An index, chosen in proportion to its weight. At least one weight is positive and none is negative.
  std::size_t weighted(std::span<const double> weights);
  /// An independent generator.
  Random fork() { return Random(next()); }

  std::uint64_t state() const { return state_; }

 private:
  std::uint64_t state_;
};

}  // namespace packraid
