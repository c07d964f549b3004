#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "content/files/toml.hpp"
#include "sim/raid/game.hpp"
#include "sim/world/terrain.hpp"

namespace packraid::content {

/// Measures routes on the city's navmesh, from the hideout's exit.
class CityRoutes {
 public:
  /// `hideout.exit` names the place where routes start. Empty after an error.
  static std::optional<CityRoutes> load(const std::filesystem::path& city, const Table& hideout,
                                        int max_nodes, Problems& problems);

  /// Sets the route and distance to the place that `target.place` names or, by default, to the place named
  /// like the target. Only a complete path will do.
  void measure(const Table& target, raid::Destination& destination) const;

 private:
  CityRoutes(std::shared_ptr<const world::Level> level, int max_nodes)
      : terrain_(std::move(level)), max_nodes_(max_nodes) {}

  std::optional<world::NavPoint> locate(const Table& table, std::string_view key,
                                        const std::string& name) const;

  world::Terrain terrain_;
  int max_nodes_;
  world::NavPoint exit_;
};

}  // namespace packraid::content
