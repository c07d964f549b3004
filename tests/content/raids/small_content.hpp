#pragma once

#include "content/files/files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {

/// The default game's rules, starters and encounters, in a city that bakes at once: an L-shaped street with
/// the targets "shed" (20 m away, always quiet) and "cafe" (round the corner), and an island that no street
/// reaches.
class SmallContent : public Scratch {
 public:
  SmallContent() {
    for (const std::string name : {"raids/rules.toml", "raids/hideout.toml", "raids/encounters.toml"}) {
      write(name, must(content::read_file("content/game/" + name, max_bytes)));
    }
    write("city/city.obj",
          "v 0 0 0\nv 0 0 4\nv 40 0 4\nv 40 0 0\nf 1 2 3 4\n"
          "v 36 0 4\nv 36 0 40\nv 40 0 40\nv 40 0 4\nf 5 6 7 8\n"
          "v 0 0 30\nv 0 0 38\nv 8 0 38\nv 8 0 30\nf 9 10 11 12\n");
    write("city/city.toml", R"(version = 1
mesh = "city.obj"
places = [
  { name = "hideout", position = [2, 0, 2] },
  { name = "shed", position = [22, 0, 2] },
  { name = "cafe", position = [38, 0, 38] },
]
)");
    write("raids/targets.toml", R"(version = 1
[targets.shed]
difficulty = "easy"
base_chance = 0
total_work = 10
weights = { luck = 1 }
rolls = 1
loot = [{ item = "fish", weight = 1, least = 1 }]

[targets.cafe]
name = "Café Zoé"
difficulty = "medium"
base_chance = 0.5
total_work = 300
weights = { speed = 0.5, luck = 0.5 }
encounters = { aggressive_dog = 1 }
rolls = 2
loot = [{ item = "crêpes", weight = 1, least = 2, most = 3 }]
)");
  }

  std::string read(const std::string& name) const {
    return must(content::read_file(path() / name, max_bytes));
  }

  /// Replaces the first `from` in a file.
  void edit(const std::string& name, const std::string& from, const std::string& to) const {
    std::string text = read(name);
    write(name, text.replace(text.find(from), from.size(), to));
  }

 private:
  static constexpr std::size_t max_bytes = 1U << 20U;
};

}  // namespace packraid::testing
