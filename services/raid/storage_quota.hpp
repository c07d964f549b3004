#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "sim/core/result.hpp"
#include "sim/core/time.hpp"

namespace packraid::services {

/// How fast each hideout may make the ledger grow: a day's bytes at once, and then as they are earned back at
/// an even rate. Times are real. It is kept in memory, like the limits on calls.
class StorageQuota {
 public:
  explicit StorageQuota(std::int64_t bytes_a_day) : bytes_a_day_(bytes_a_day) {}

  /// Fails with STORAGE_QUOTA while the hideout has none left.
  Status check(const std::string& hideout_id, Micros now) const;
  void use(const std::string& hideout_id, std::int64_t bytes, Micros now);

 private:
  std::int64_t bytes_a_day_;
  std::unordered_map<std::string, Micros> earned_back_at_;
  std::size_t prune_at_size_ = 0;
};

}  // namespace packraid::services
