// An input is a stream of frames, each after one byte that gives its length.
#include <algorithm>
#include <cmath>
#include <functional>

#include "packraid/v1/session.pb.h"
#include "tests/fuzz/targets.hpp"
#include "wire/frames/dense_frame.hpp"
#include "wire/frames/frame_delta.hpp"
#include "wire/frames/game_fields.hpp"
#include "wire/frames/game_messages.hpp"
#include "wire/frames/motion_messages.hpp"
#include "wire/frames/play_messages.hpp"
#include "wire/frames/view.hpp"

namespace packraid::fuzz {
namespace {

using Rows = std::vector<wire::EntityRow>;

std::string with_length(const v1::Frame& frame) { return with_length_byte(frame.SerializeAsString()); }

/// Two entities appear, one changes in every field, and the other goes. Then a dense frame moves the first.
std::string story_of(int kind) {
  Rows first{{1}, {20}};
  for (wire::EntityRow& row : first) row.fields[v1::Entity::KIND] = kind;
  Rows second{first[0]};
  second[0].fields.fill(1);
  second[0].fields[v1::Entity::KIND] = kind;

  v1::Frame frame;
  wire::write_delta({}, first, frame);
  const wire::FieldList fields{{EntityId{1}, 0, 5}, {EntityId{20}, 63, -1}};
  wire::write_field_delta({}, fields, frame);
  const std::string opening = with_length(frame);
  wire::write_delta(first, second, frame);
  wire::write_field_delta(fields, {}, frame);
  wire::write_own_movement(session::OwnMovement{{.radius = 400}, movement::Rules{.radius = 400}, 9},
                           *frame.mutable_own_movement());
  frame.mutable_run()->add_goals()->set_ends_at_tick(90);
  frame.set_tick(30);
  wire::write_cue({.number = 1, .kind = session::CueKind::hit, .attack = pack::AttackKind::bolt}, Ticks(30),
                  *frame.add_cues());
  frame.mutable_run()->set_phase(v1::RunState::VICTORY);
  frame.mutable_run()->mutable_results()->add_players()->set_seat(1);
  v1::Frame dense;
  dense.set_tick(31);
  dense.add_motion(0b101'010);
  *dense.mutable_cues() = frame.cues();
  wire::pack_cues(dense);
  return opening + with_length(frame) + with_length(dense);
}

std::vector<std::string> frame_seeds() {
  std::vector<std::string> seeds{story_of(wire::first_game_kind)};
  seeds.reserve(1 + v1::Entity::Kind_ARRAYSIZE);
  for (int kind = 0; kind < v1::Entity::Kind_ARRAYSIZE; ++kind) seeds.push_back(story_of(kind));
  return seeds;
}

void check_rows(wire::MotionPredictor predictor, const Rows& before, const Rows& after, std::uint32_t tick) {
  require(std::ranges::adjacent_find(after, std::greater_equal(), &wire::EntityRow::id) == after.end(),
          "ids ascend");
  v1::Frame again;
  again.set_tick(tick);
  wire::MotionPredictor(predictor).write(before, after, again);
  const Result<Rows> rebuilt = predictor.apply(before, again);
  require(rebuilt && *rebuilt == after, "the delta between any two states rebuilds the second");
}

void check_fields(const wire::Snapshot& before, const wire::Snapshot& after) {
  v1::Frame again;
  wire::write_snapshot_delta(before, after, again);
  const Result<wire::FieldList> rebuilt = wire::apply_field_delta(before.fields, after.entities, again);
  require(rebuilt && *rebuilt == after.fields,
          "the delta between any two lists of fields rebuilds the second");
}

bool is_finite(Vec3 v) { return std::isfinite(v.x + v.y + v.z); }

void check_news(const v1::Frame& frame) {
  for (const v1::Cue& sent : frame.cues()) {
    const std::optional<session::Cue> cue = wire::read_cue(sent, Ticks(frame.tick()));
    require(cue.has_value() == is_known_cue(sent.kind()), "only cues of unknown kinds are left out");
    require(!cue || (!name_of(cue->kind).empty() && !name_of(cue->attack).empty()), "a cue has a name");
  }
  require(std::ssize(wire::read_goals(frame.run())) == frame.run().goals_size(), "each goal is read");
  if (const std::optional<session::OwnMovement> own = wire::read_own_movement(frame.own_movement()))
    require(own->for_input(0).radius > 0 && own->for_input(UINT32_MAX).radius > 0, "a player has a body");
  require(!name_of(wire::read_phase(frame.run())).empty(), "a phase has a name");
  if (const std::optional<session::Results> results = wire::read_results(frame.run()))
    require(!name_of(results->outcome).empty(), "an outcome has a name");
}

void check_frames(std::string_view bytes) {
  wire::Snapshot snapshot;
  wire::MotionPredictor predictor;
  while (!bytes.empty()) {
    const std::string_view body = take_after_length_byte(bytes);
    v1::Frame frame;
    if (!frame.ParseFromArray(body.data(), static_cast<int>(body.size()))) return;
    const wire::MotionPredictor earlier = predictor;
    const Status cues = wire::unpack_cues(frame);
    Result<Rows> after = cues ? predictor.apply(snapshot.entities, frame) : cues.error();
    Result<wire::FieldList> fields =
        after ? wire::apply_field_delta(snapshot.fields, *after, frame) : after.error();
    if (!fields)
      return require(fields.error().reason == "MALFORMED_FRAME", "a refusal has the documented reason");

    check_rows(earlier, snapshot.entities, *after, frame.tick());
    wire::Snapshot next{.entities = *std::move(after), .fields = *std::move(fields)};
    check_fields(snapshot, next);
    snapshot = std::move(next);
    check_view(wire::view_of(snapshot));
    check_news(frame);
  }
}

}  // namespace

bool is_known_cue(int kind) {
  return v1::Cue::Kind_IsValid(kind) || (kind >= static_cast<int>(session::game_cue(0)) &&
                                         kind < static_cast<int>(session::game_cue(session::max_game_cues)));
}

void check_view(const wire::View& view) {
  const auto place = [](const session::FieldValue& one) { return std::pair(one.entity, one.field); };
  require(std::ranges::adjacent_find(view.fields, std::greater_equal(), place) == view.fields.end(),
          "fields ascend");
  for (const session::FieldValue& one : view.fields)
    require(one.field < session::max_game_fields && one.value != 0, "a field may be declared, and is not 0");
  for (const session::GameEntity& entity : view.game_entities)
    require(entity.kind < session::max_game_kinds, "a game's kind may be declared");
  for (const session::Player& player : view.players) {
    require(player.seat.value < max_seats && view.player(player.seat) == &player, "a seat has one player");
    require(is_finite(player.position) && is_finite(player.aim), "a player is somewhere");
  }
  for (const pack::Enemy& enemy : view.enemies) {
    require(!name_of(enemy.intent).empty() && !name_of(enemy.action).empty(),
            "what an enemy does has a name");
    require(!enemy.target || enemy.target->value < max_seats, "a target is a seat");
  }
  for (const pack::Projectile& projectile : view.projectiles)
    require(!name_of(projectile.kind).empty(), "a projectile has a name");
}

Target frames() { return {"frames", frame_seeds, check_frames}; }

}  // namespace packraid::fuzz
