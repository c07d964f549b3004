#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "content/files/files.hpp"
#include "content/sessions/game_library.hpp"
#include "tests/support/results.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {

/// The released rules, with no mission and no party.toml, and a run of one stage on a floor that bakes at
/// once.
class SmallGame : public ::testing::Test {
 protected:
  SmallGame() {
    for (const std::string name : {"players.toml", "enemies.toml", "packs.toml"})
      folder.write("sessions/" + name,
                   must(content::read_file("content/released/sessions/" + name, 1 << 20)));
    folder.write("sessions/run.toml",
                 "version = 1\n[[stages]]\nlevel = 'floor'\nreward = 100\npacks = [{ pack = 'crawlers' }]\n");
    folder.write("levels/floor.obj", "v -6 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6\nf 1 2 3 4\n");
    add_level("floor");
  }

  void add_level(const std::string& name) const {
    folder.write("levels/" + name + ".toml",
                 "version = 1\nmesh = 'floor.obj'\ncell_size = 0.3\n"
                 "player_spawns = [{ position = [0, 0, 4] }]\npack_spawns = [{ position = [0, 0, -4] }]\n");
  }

  std::shared_ptr<content::GameLibrary> open() const {
    return must(content::GameLibrary::open(folder.path()));
  }

  /// With this file written, the game has one error, which has this text.
  void expect_one_error(const std::string& file, const std::string& text, const std::string& error) const {
    folder.write(file, text);
    const std::string errors = message_of(content::GameLibrary::open(folder.path()));
    EXPECT_THAT(errors, ::testing::HasSubstr(error)) << text;
    EXPECT_EQ(errors.find('\n'), std::string::npos) << errors;
  }

  Scratch folder;
};

}  // namespace packraid::testing
