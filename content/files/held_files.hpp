#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "sim/core/result.hpp"

namespace packraid::content {

/// Files in memory that stand in for the disk. While it lives, `read_file` on its thread reads these and no
/// other, so an upload can go through the ordinary loaders whatever paths it names.
class HeldFiles {
 public:
  /// The bytes of each file, by its name in lower case.
  using Bytes = std::map<std::string, std::string>;

  explicit HeldFiles(Bytes files);
  ~HeldFiles();
  HeldFiles(const HeldFiles&) = delete;
  HeldFiles& operator=(const HeldFiles&) = delete;

  /// The newest on this thread, or null.
  static const HeldFiles* in_force();
  /// A path's folders and letter case are ignored.
  Result<const std::string*> find(const std::filesystem::path& path) const;

 private:
  const Bytes files_;
  const HeldFiles* const outer_;
};

}  // namespace packraid::content
