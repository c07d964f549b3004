#include "tests/sim/session/fight/fight.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "sim/pack/shapes.hpp"
#include "sim/session/movement.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

session::Session start(const Scene& scene) {
  const std::string text =
      fmt::format("{}\n[[stages]]\nlevel = 'test'\ngoal = 'none'\npacks = [{}]", scene.tuning, scene.packs);
  content::SessionContent content = must(content::parse_setup(text, "scene", shipped_content()));
  content.run.stages.front().player_spawns = scene.players;
  if (!scene.mortal) content.rules.player.health = 1'000'000;
  const auto bake = [&](const std::string&, std::span<const world::AgentSize> agents) {
    return scene.level.bake({agents.begin(), agents.end()});
  };
  return {content.rules, must(content::plan_run(content, bake)), scene.seed};
}

bool is_on_a_link(const pack::Enemy& enemy) {
  using enum pack::Action;
  return enemy.action == dropping || enemy.action == leaping || enemy.action == climbing;
}

bool has_fallen_out(const session::Session& session, Seat seat) {
  return std::ranges::any_of(session.cues(), [&](const session::Cue& cue) {
    return cue.kind == session::CueKind::fell_out && cue.target == entity_of(seat);
  });
}

}  // namespace

LevelBuilder open_field() {
  LevelBuilder level;
  level.floor({-30, -30}, {30, 30});
  return level;
}

const content::SessionContent& shipped_content() {
  static const content::SessionContent content = [] {
    content::Problems problems;
    content::SessionContent loaded = content::load_session_content("content/game", problems);
    must(problems.status());
    return loaded;
  }();
  return content;
}

Scene dummy_at(const std::string& at, const std::string& tuning) {
  return {
      .packs = "{orders = 'guard', members = [{type = 'dummy', at = " + at + "}]}",
      .tuning = "enemies.dummy = {base = 'spitter', sight_range = 0, speed = 0, health = 1000}\n" + tuning};
}

Fight::Fight(const Scene& scene) : Fight(start(scene), static_cast<int>(scene.players.size())) {}

Fight::Fight(session::Session started, int players)
    : session(std::move(started)), hands_(players), ways_(players) {
  for (int seat = 0; seat < players; ++seat) must(session.join(seat_at(seat), participant_at(seat)));
}

void Fight::walk(int seat, Vec3 to) {
  const world::Terrain& terrain = session.terrain();
  const auto from = terrain.project(session::player_agent, player(seat).position);
  const auto goal = terrain.project(session::player_agent, to);
  world::Path path;
  if (from && goal) terrain.find_path(session::player_agent, *from, *goal, path, {.on_foot = true});
  ways_.at(seat) = path.corners;
}

void Fight::press(int seat, std::uint8_t button, Vec3 at) {
  hands(seat).aim = at - session::eye_of(session.rules().player, player(seat));
  hands(seat).buttons = button;
  tick();
  hands(seat).buttons = 0;
}

void Fight::shoot(int seat, int index, std::uint8_t weapon) {
  const pack::Enemy& victim = enemy(index);
  hands(seat).weapon = weapon;
  press(seat, session::button::fire,
        victim.position + Vec3{0, session.rules().enemies[victim.type].height * 0.7F, 0});
}

void Fight::submit_inputs() {
  const float stride = session.rules().player.speed * seconds_per_tick;
  for (const session::Player& player : session.players()) {
    if (!player.connected || player.seat.value >= hands_.size()) continue;
    session::Input input = hands_[player.seat.value];
    std::vector<Vec3>& way = ways_[player.seat.value];
    // A corner of the navmesh may be nearer to a wall than the controller lets a body come.
    const auto near_enough = [&] { return player.motion && way.size() > 1 ? 0.15F : 0.01F; };
    while (!way.empty() && flat_distance(way.front(), player.position) < near_enough())
      way.erase(way.begin());
    if (!way.empty()) input.move = flat(way.front() - player.position) / stride;
    input.sequence = player.last_input + 1;
    must(session.submit(player.seat, input));
  }
}

void Fight::check_rules(const std::vector<pack::Enemy>& before,
                        const std::vector<session::Player>& players_before) const {
  const auto require = [&](bool holds, std::string_view rule, EntityId who = {}) {
    if (!holds)
      throw std::runtime_error(fmt::format("tick {}, entity {}: {}", session.now().count(), who.value, rule));
  };
  const session::Rules& rules = session.rules();
  const world::Terrain& terrain = session.terrain();
  world::Terrain bare(terrain.shared_level());  // Cover may have come since the look, and a door have shut.
  for (const session::Door& door : session.doors()) bare.set_door_open(door.index, true);
  for (const pack::AttackStart& attack : session.audit().attacks) {
    const bool fresh = attack.seen_at == session.now();
    require((fresh ? terrain : bare).line_of_sight(attack.eye, attack.seen), "an attack without a line",
            attack.member);
  }
  for (const pack::Enemy& enemy : session.enemies()) {
    const world::Agent agent =
        terrain.level().agent_of(session::agent_size(rules.enemies[enemy.type])).value();
    require(is_on_a_link(enemy) || terrain.on_navmesh(agent, enemy.position), "off the navmesh", enemy.id);
    const auto old = std::ranges::find(before, enemy.id, &pack::Enemy::id);
    const Vec3 waist{0, 0.7F, 0};
    require(old == before.end() || bare.line_of_sight(old->position + waist, enemy.position + waist),
            "through a wall", enemy.id);
  }
  world::Terrain only_mesh = bare;
  while (!only_mesh.cover().empty()) only_mesh.remove_cover(only_mesh.cover().front().id);
  for (const session::Player& player : session.players()) {
    const auto old = std::ranges::find(players_before, player.seat, &session::Player::seat);
    if (!player.motion) {
      require(terrain.on_navmesh(session::player_agent, player.position), "off the navmesh",
              entity_of(player.seat));
    } else if (old != players_before.end() && !has_fallen_out(session, player.seat)) {
      const float waist = session::body_height(rules.player, true) - 0.05F;
      require(
          only_mesh.line_of_sight(pack::raised(old->position, waist), pack::raised(player.position, waist)),
          "through a wall", entity_of(player.seat));
    }
  }
}

void Fight::tick() {
  const std::vector<pack::Enemy> before(session.enemies().begin(), session.enemies().end());
  const std::vector<session::Player> players_before(session.players().begin(), session.players().end());
  const std::size_t stage = session.stage();
  submit_inputs();
  session.tick();
  must(session.check_invariants());
  cues.insert(cues.end(), session.cues().begin(), session.cues().end());
  if (session.stage() == stage) check_rules(before, players_before);
  if (session.stage() != stage) std::ranges::fill(ways_, std::vector<Vec3>{});
  for (const pack::Enemy& enemy : session.enemies()) {
    const auto old = std::ranges::find(before, enemy.id, &pack::Enemy::id);
    if (old != before.end()) walked_[enemy.index] += glm::distance(old->position, enemy.position);
  }
  if (after_tick) after_tick();
}

void Fight::run(double seconds) {
  run_until([] { return false; }, seconds);
}

bool Fight::run_until(const std::function<bool()>& condition, double seconds) {
  const Ticks end = session.now() + from_seconds<Ticks>(seconds);
  while (!condition()) {
    if (session.now() >= end) return false;
    tick();
  }
  return true;
}

bool Fight::run_until_cue(session::CueKind kind, double seconds) {
  const Ticks start = session.now();
  return run_until(
      [&] {
        return session.now() > start && std::ranges::count(session.cues(), kind, &session::Cue::kind) > 0;
      },
      seconds);
}

const session::Player& Fight::player(int seat) const {
  const session::Player* found = session.player(seat_at(seat));
  if (found == nullptr) throw std::runtime_error(fmt::format("seat {} is free", seat));
  return *found;
}

const pack::Enemy& Fight::enemy(int index) const {
  if (!is_alive(index)) throw std::runtime_error(fmt::format("enemy {} is dead", index));
  return *std::ranges::find(session.enemies(), index, &pack::Enemy::index);
}

bool Fight::is_alive(int index) const {
  return std::ranges::count(session.enemies(), index, &pack::Enemy::index) > 0;
}

float Fight::walked(int index) const { return walked_.contains(index) ? walked_.at(index) : 0; }

int Fight::count(session::CueKind kind, std::optional<int> index) const {
  return static_cast<int>(std::ranges::count_if(cues, [&](const session::Cue& cue) {
    return cue.kind == kind && (!index || cue.source == enemy(*index).id);
  }));
}

void Fight::clear_records() {
  cues.clear();
  walked_.clear();
}

Vec3 random_place(const Fight& fight, int seat, Random& random) {
  const world::Terrain& terrain = fight.session.terrain();
  const Vec3 here = fight.player(seat).position;
  const auto floor = terrain.project(session::player_agent, here);
  return floor ? terrain.random_point(session::player_agent, *floor, 30, random).position : here;
}

}  // namespace packraid::testing
