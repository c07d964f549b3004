#include "netsim/load/skirmish.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "netsim/bots/skills/random_choices.hpp"

namespace packraid::netsim {
namespace {

constexpr int pack_size = 4;
constexpr std::array<std::array<const char*, pack_size>, 4> pack_kinds{{
    {"crawler", "crawler", "crawler", "crawler"},
    {"crawler", "crawler", "spitter", "spitter"},
    {"spitter", "spitter", "lobber", "lobber"},
    {"crawler", "crawler", "spitter", "spitter"},
}};

constexpr Ticks progress_check{10};
/// A player that got no farther between two checks has run into something.
constexpr float min_progress_m = 0.8F;
/// From a player's eye down to a height at which every enemy can be hit.
constexpr Vec3 eye_to_body{0, -1, 0};

}  // namespace

std::string skirmish_setup(int peers, int enemies) {
  std::string setup = fmt::format("run.start_players = {}\n", peers);
  for (const char* who : {"player", "enemies.crawler", "enemies.spitter", "enemies.lobber"})
    setup += fmt::format("{}.health = 1000000\n", who);
  setup += "[[stages]]\nlevel = \"yard\"\ngoal = \"none\"\n";
  for (int first = 0; first < enemies; first += pack_size) {
    const auto& types = pack_kinds.at(first / pack_size % pack_kinds.size());
    setup += "[[stages.packs]]\nmembers = [";
    for (int i = 0; i < std::min(pack_size, enemies - first); ++i)
      setup += fmt::format("{{ type = \"{}\" }}, ", types.at(i));
    setup += "]\n";
  }
  return setup;
}

session::Input Skirmisher::next_input(const session::Player& self, std::span<const pack::Enemy> enemies,
                                      Ticks seen) {
  if (until_turn_ % progress_check == Ticks{}) {
    if (until_turn_ == Ticks{} || flat_distance(checked_at_, self.position) < min_progress_m) {
      heading_ = random_heading(random_);
      until_turn_ = progress_check * static_cast<int>(3 + random_.below(7));
    }
    checked_at_ = self.position;
  }
  --until_turn_;

  session::Input input{.move = heading_, .buttons = session::button::fire, .viewed_tick = seen};
  const auto nearest = std::ranges::min_element(enemies, {}, [&](const pack::Enemy& enemy) {
    const Vec3 apart = enemy.position - self.position;
    return glm::dot(apart, apart);
  });
  if (nearest != enemies.end()) input.aim = nearest->position - self.position + eye_to_body;
  return input;
}

void Activity::count(std::span<const session::Cue> cues) {
  for (const session::Cue& cue : cues) {
    if (cue.kind == session::CueKind::windup) ++enemy_attacks;
    if (cue.kind != session::CueKind::shot) continue;
    ++shots;
    if (cue.target != EntityId{}) ++hits;
  }
}

}  // namespace packraid::netsim
