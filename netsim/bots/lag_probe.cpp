#include "netsim/bots/lag_probe.hpp"

#include <algorithm>
#include <list>

#include "client/core/session_client.hpp"
#include "client/prediction/play_loop.hpp"
#include "content/files/toml_draft.hpp"
#include "content/sessions/game_library.hpp"
#include "netsim/bots/skills/random_choices.hpp"
#include "netsim/bots/skills/targeting.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

using namespace std::chrono_literals;

// Nobody falls or dies, so the fight lasts. The yard has walls, ramps and low cover to run into.
constexpr const char* endless_fight = R"(
player.health = 1000000
enemies.crawler.health = 1000000
enemies.spitter.health = 1000000
[[stages]]
level = "yard"
goal = "none"
packs = [{ pack = "mixed" }, { pack = "crawlers", orders = "patrol" }]
)";

constexpr Micros frame_time{16'667};
constexpr Micros last_shots_land = 2s;
// Anyone hits an enemy that stands still or next to them, lag or not.
constexpr float min_target_speed = 2;
constexpr float min_target_distance = 3;

class ProbePlayer {
 public:
  ProbePlayer(std::shared_ptr<client::Channel> channel, const v1::CreateSessionReply& session,
              const content::Game& game, wire::Lane lane, Random random)
      : loop_(std::move(channel),
              {.ticket = session.ticket(),
               .content_hash = game.content_hash,
               .datagrams = lane == wire::Lane::datagram},
              game.rules, game.plan),
        rules_(game.rules),
        random_(random) {}

  client::PlayLoop& loop() { return loop_; }

  void draw_frame(Micros now, bool may_fire, LagReport& seen, std::vector<float>& corrections) {
    const bool was_still = controls_.move == Vec2{};
    if (shown_ && now >= next_turn_) turn(now);
    controls_.buttons = shown_ && may_fire && aim() ? session::button::fire : 0;
    const bool starts = was_still && controls_.move != Vec2{} && has_room();
    if (rules_.player.movement && !was_still && now >= next_stunt_) jump_or_dash(now);

    std::optional<client::Scene> scene = loop_.poll(controls_);
    if (!scene) return;
    ++seen.drawn_frames;
    seen.frozen_frames += scene->frozen ? 1 : 0;
    corrections.insert(corrections.end(), scene->corrections_m.begin(), scene->corrections_m.end());
    for (const Micros delay : scene->input_delays) seen.input_to_frame.add(delay);
    for (const wire::Lane lane : scene->frame_lanes) seen.share.add(lane);
    for (const session::Cue& cue : scene->cues) {
      if (!is_shot_by(cue, loop_.peer().seat())) continue;
      ++seen.shots;
      seen.hits += cue.target != EntityId{} ? 1 : 0;
    }
    if (starts) {
      ++seen.starts;
      seen.starts_shown_at_once +=
          glm::dot(flat(feet(scene->world) - feet(*shown_)), controls_.move) > 0.01F ? 1 : 0;
    }
    if (shown_) count_stunts(own(*shown_), own(scene->world), seen);
    before_ = std::exchange(shown_, std::move(scene->world));
    before_at_ = std::exchange(shown_at_, now);
  }

 private:
  const session::Player& own(const wire::View& world) const { return *world.player(loop_.peer().seat()); }
  Vec3 feet(const wire::View& world) const { return own(world).position; }

  void jump_or_dash(Micros now) {
    controls_.buttons |= random_.chance(0.5) ? session::button::jump : session::button::dash;
    next_stunt_ = now + from_seconds<Micros>(random_.between(0.3, 2));
  }

  static void count_stunts(const session::Player& before, const session::Player& now, LagReport& seen) {
    const auto is_rising = [](const session::Player& player) {
      return player.motion && player.motion->rise_speed > 0 && !player.stance.climbing;
    };
    seen.jumps += is_rising(now) && !is_rising(before) ? 1 : 0;
    seen.dashes += now.stance.dashing && !before.stance.dashing ? 1 : 0;
  }

  void turn(Micros now) {
    const Vec2 heading = random_heading(random_);
    controls_.move = random_.chance(0.2) ? Vec2{} : heading;
    next_turn_ = now + from_seconds<Micros>(random_.between(0.3, 2));
  }

  bool has_room() const {
    if (const std::optional<movement::State>& motion = own(*shown_).motion) {
      const movement::State after = session::step_player(
          loop_.terrain(), session::controller_rules(rules_.player).value(), *motion, controls_.move, 0);
      const Vec2 step = flat(session::to_metres(after.position) - session::to_metres(motion->position));
      // In a dash it is not standing still, whatever its controls say.
      return motion->dash_left == 0 &&
             glm::dot(step, controls_.move) > 0.98F * rules_.player.speed * seconds_per_tick;
    }
    const auto from = loop_.terrain().project(session::player_agent, feet(*shown_));
    const Vec2 step = controls_.move / 2.0F;
    return from &&
           glm::dot(flat(loop_.terrain().move(session::player_agent, *from, step).position - from->position),
                    controls_.move) > 0.49F;
  }

  bool aim() {
    if (!before_) return false;
    const Targeting targeting(rules_, loop_.terrain(), feet(*shown_));
    for (const pack::Enemy& enemy : shown_->enemies) {
      const auto earlier = std::ranges::find(before_->enemies, enemy.id, &pack::Enemy::id);
      if (earlier == before_->enemies.end()) continue;
      const double speed =
          glm::distance(earlier->position, enemy.position) / to_seconds(shown_at_ - before_at_);
      if (speed < min_target_speed || targeting.distance_m(enemy) < min_target_distance ||
          !targeting.can_hit(enemy, rules_.weapons[0].range)) {
        continue;
      }
      controls_.aim = targeting.aim_at(enemy);
      return true;
    }
    return false;
  }

  client::PlayLoop loop_;
  const session::Rules& rules_;
  Random random_;
  client::Controls controls_;
  Micros next_turn_{};
  Micros next_stunt_{};
  std::optional<wire::View> shown_;
  std::optional<wire::View> before_;
  Micros shown_at_{};
  Micros before_at_{};
};

}  // namespace

Result<LagReport> probe_lag(TestHost& test_host, content::GameLibrary& library, int peers, Micros duration,
                            std::uint64_t seed, const std::string& level) {
  content::TomlDraft draft(endless_fight);
  draft.merge("");
  if (!level.empty()) draft.set("stages[0]", "level", level);
  const std::string setup = draft.text();
  const std::shared_ptr<const content::Game> game = TRY(library.game(setup));
  v1::CreateSessionRequest request;
  request.set_setup(setup);
  request.set_seed(seed);
  const auto session =
      TRY(client::SessionClient(test_host.connect_directly()).create_session(request).wait());
  Random random(seed);
  std::list<ProbePlayer> players;
  for (int peer = 0; peer < peers; ++peer)
    players.emplace_back(test_host.connect(peer), session, *game, test_host.lane(), random.fork());

  LagReport seen{.lane = test_host.lane()};
  std::vector<float> corrections;
  const Micros end = test_host.now() + duration;
  for (Micros frame = test_host.now(); frame < end + last_shots_land;
       frame = std::max(frame + frame_time, test_host.now() + frame_time / 2)) {
    while (test_host.now() < frame) TRY(test_host.pass_time());
    for (ProbePlayer& player : players) {
      player.draw_frame(test_host.now(), frame < end, seen, corrections);
      if (player.loop().peer().state() != client::PeerState::ended) continue;
      const client::StreamEnd& ending = *player.loop().peer().ending();
      return Error{Code::aborted, ending.reason, ending.message};
    }
  }
  if (corrections.empty()) return fail("UNREACHABLE", "no peer received a frame");
  std::ranges::sort(corrections);
  seen.correction_p99_m = corrections[corrections.size() * 99 / 100];
  seen.correction_max_m = corrections.back();
  for (ProbePlayer& player : players) seen.delay_ms += to_millis(player.loop().delay()) / peers;
  return seen;
}

}  // namespace packraid::netsim
