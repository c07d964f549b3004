#include <fmt/core.h>
#include <gtest/gtest.h>

#include "content/sessions/game_library.hpp"
#include "sim/core/text.hpp"
#include "tests/support/results.hpp"
#include "wire/session_messages.hpp"

namespace packraid::testing {
namespace {

TEST(AttackKinds, AreTheSameInTheProtoTheSimulationContentAndAClient) {
  const auto games = must(content::GameLibrary::open("content/game"));
  for (int number = 0; number < v1::Cue::Attack_ARRAYSIZE; ++number) {
    v1::Cue cue;
    cue.set_attack(static_cast<v1::Cue::Attack>(number));
    const pack::AttackKind kind = wire::read_cue(cue, Ticks(1)).value().attack;
    EXPECT_EQ(fmt::format("attack_{}", name_of(kind)), lower_case(v1::Cue::Attack_Name(cue.attack())));
    if (kind == pack::AttackKind::lunge) continue;  // Content adds that to a type that strikes.

    const auto game = must(games->game(fmt::format(
        "enemies.spitter.attack = '{}'\n"
        "stages = [{{level = 'arena', goal = 'none', packs = [{{members = [{{type = 'spitter'}}]}}]}}]",
        name_of(kind))));
    const session::Session session = game->start(1);
    EXPECT_EQ(session.rules().enemies.at(session.enemies().front().type).attack.kind, kind);
  }
}

}  // namespace
}  // namespace packraid::testing
