#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "sim/core/result.hpp"

namespace packraid::services {

/// The secrets of tokens. There is at least one; the first signs, and all verify.
using Keys = std::vector<std::string>;

/// A file with a secret on each line that is not blank or a `#` comment.
Result<Keys> read_keys(const std::filesystem::path& file);
/// Replaces the file in one step, keeping its owner and mode. A new one is for its owner's eyes alone.
Status write_keys(const std::filesystem::path& file, const Keys& keys);
std::string new_key();

/// The keys in a file as it is now, so that servers which share it never disagree. Thread-safe.
class KeyFile {
 public:
  static Result<std::shared_ptr<KeyFile>> open(const std::filesystem::path& file);

  /// The same pointer until the file changes. While the file is bad, the last good keys stay in force.
  std::shared_ptr<const Keys> current();

 private:
  using Version = std::tuple<std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;
  Version version_on_disk() const;

  std::filesystem::path path_;
  std::mutex mutex_;
  Version version_;
  std::optional<Version> complained_of_;
  std::shared_ptr<const Keys> keys_;
};

}  // namespace packraid::services
