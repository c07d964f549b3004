#include <gtest/gtest.h>

#include "wire/session_messages.hpp"
#include "wire/snapshot.hpp"

namespace packraid::wire {
namespace {

TEST(UnknownValues, OfAnEntityReadAsTheFirstValue) {
  for (const int unknown : {-1, int{v1::Entity::Action_ARRAYSIZE}, 200, 257}) {
    EntityRow enemy{17};
    enemy.fields.fill(unknown);
    EntityRow projectile{18, enemy.fields};
    enemy.fields[v1::Entity::KIND] = v1::Entity::ENEMY;
    projectile.fields[v1::Entity::KIND] = v1::Entity::PROJECTILE;

    const View view = view_of({.entities = {enemy, projectile}});
    EXPECT_EQ(name_of(view.enemies.at(0).intent), "advance");
    EXPECT_EQ(name_of(view.enemies.at(0).action), "none");
    EXPECT_EQ(name_of(view.projectiles.at(0).kind), "strike");
  }
}

TEST(UnknownValues, OfAPhaseReadAsWaiting) {
  v1::RunState run;
  run.set_phase(static_cast<v1::RunState::Phase>(v1::RunState::Phase_ARRAYSIZE));
  run.mutable_results();
  EXPECT_EQ(read_phase(run), session::Phase::waiting);
  EXPECT_EQ(read_results(run).value().outcome, session::Phase::waiting);
}

TEST(UnknownValues, OfACuesKindLeaveTheCueOut) {
  v1::Cue cue;
  cue.set_kind(v1::Cue::Kind_MAX);
  cue.set_attack(static_cast<v1::Cue::Attack>(v1::Cue::Attack_ARRAYSIZE));
  EXPECT_EQ(name_of(read_cue(cue, Ticks(1)).value().attack), "strike");
  cue.set_kind(static_cast<v1::Cue::Kind>(v1::Cue::Kind_ARRAYSIZE));
  EXPECT_FALSE(read_cue(cue, Ticks(1)));
}

}  // namespace
}  // namespace packraid::wire
