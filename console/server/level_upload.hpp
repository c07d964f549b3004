#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "packraid/v1/console.pb.h"
#include "sim/core/result.hpp"

namespace packraid::content {
class GameLibrary;
}

namespace packraid::console {

/// The files of a designer's level. They stay in memory, and their names never reach the disk.
class LevelUpload {
 public:
  Status begin_file(const std::string& name);
  Status append(std::string_view part);

  /// Bakes the level for the game's players and enemies, which is slow, and adds it to `games` if it has no
  /// errors. Those are part of the reply: it fails only if the request is at fault.
  Result<v1::OpenedLevel> open(const v1::OpenLevelRequest::Settings& settings,
                               content::GameLibrary& games) &&;

 private:
  struct File {
    std::string name;
    std::string bytes;
  };

  /// The level file, or else the mesh.
  Result<std::string> main_file() const;

  std::vector<File> files_;
  std::size_t bytes_ = 0;
};

}  // namespace packraid::console
