#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>

#include "content/levels/load.hpp"
#include "tests/sim/world/builder/level_builder.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {

/// A builder's triangles as an OBJ file, after a change to each vertex.
inline std::string as_obj(const LevelBuilder& builder,
                          const std::function<Vec3(Vec3)>& change = std::identity()) {
  std::string obj;
  for (int count = 0; const world::Triangle& triangle : builder.source.triangles) {
    for (const Vec3 v : {change(triangle.a), change(triangle.b), change(triangle.c)})
      obj += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    count += 3;
    obj += fmt::format("f {} {} {}\n", count - 2, count - 1, count);
  }
  return obj;
}

struct Loaded {
  std::shared_ptr<const world::Level> level;
  std::string problems;  ///< A line each.
};

inline Loaded load(const std::filesystem::path& path, const content::LevelOverrides& overrides = {},
                   const std::vector<world::AgentSize>& agents = {{}}) {
  content::Problems problems;
  Loaded loaded{content::load_level(path, agents, problems, overrides)};
  for (const content::Problem& problem : problems.all()) loaded.problems += describe(problem) + "\n";
  return loaded;
}

inline Loaded load_bytes(std::string_view name, std::string_view bytes,
                         const content::LevelOverrides& overrides = {},
                         const std::vector<world::AgentSize>& agents = {{}}) {
  return load(Scratch().write(name, bytes), overrides, agents);
}

}  // namespace packraid::testing
