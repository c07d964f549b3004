#include "netsim/bots/player_bot.hpp"

#include <algorithm>

#include "netsim/bots/skills/random_choices.hpp"

namespace packraid::netsim {
namespace {

/// With this many unconfirmed, inputs that do nothing are left out, so that a queue at the server drains.
constexpr std::size_t max_unconfirmed_when_idle = 20;
constexpr Ticks max_catching_up{15};

constexpr float roaming_radius_m = 20;
constexpr float roaming_arrival_m = 0.5F;
constexpr float roaming_pace = 0.7F;
constexpr Ticks roaming_rest{45};
/// A chase goes on until the target is within this part of the weapon's range.
constexpr float chasing_range = 0.5F;

std::optional<Ticks> oldest_deferred_in(const client::Update& update) {
  std::optional<Ticks> oldest;
  for (const wire::DeferredEntity& entity : update.deferred)
    oldest = std::min(oldest.value_or(Ticks::max()), entity.as_of.value_or(Ticks::min()));
  return oldest;
}

Snapshot snapshot_from(const client::Update& update, const client::Peer& peer) {
  wire::View view = wire::view_of(update.snapshot);
  const bool is_over = view.phase > session::Phase::playing;
  return {.tick = view.tick,
          .epoch = view.epoch,
          .stage = view.stage,
          .phase = view.phase,
          .players = std::move(view.players),
          .enemies = std::move(view.enemies),
          .cues = update.cues,
          .results = is_over ? peer.results() : std::nullopt,
          .doors = std::move(view.doors),
          .game_entities = std::move(view.game_entities),
          .fields = std::move(view.fields),
          .goals = peer.goals(),
          .receiver = entity_of(peer.seat()),
          .lane = peer.lane(),
          .oldest_deferred = oldest_deferred_in(update)};
}

}  // namespace

PlayerBot::PlayerBot(std::shared_ptr<client::Channel> channel, client::JoinOptions join,
                     const session::Rules& rules, const session::RunPlan& plan, Random random)
    : channel_(std::move(channel)),
      join_(std::move(join)),
      rules_(rules),
      random_(random),
      prediction_(rules, plan),
      navigator_(rules.player, random.fork()),
      began_(channel_->now() - random_phase(random_, Ticks(1))) {
  log_.asked_for_datagrams = join_.datagrams && channel_->carries_datagrams();
}

void PlayerBot::join() {
  peer_ = std::make_unique<client::Peer>(channel_, join_);
  join_.player_key = peer_->player_key();
  follows_on_ = false;
  answers_.clear();
  forget_inputs();
}

void PlayerBot::disconnect() { peer_.reset(); }

void PlayerBot::poll() {
  if (!peer_) return;
  std::vector<client::Update> updates = peer_->poll();
  for (client::Update& update : updates) apply_update(std::move(update));
  if (peer_->ending() && peer_->ending()->reason.starts_with("SCRIPT_")) log_.script_fault = peer_->ending();
  const auto due = std::chrono::duration_cast<Ticks>(channel_->now() - began_);
  if (!is_playing()) {
    forget_inputs();
    sent_until_ = due;
    return;
  }
  if (!updates.empty()) prediction_.reconcile(peer_->view(), peer_->seat(), last_input_);

  const std::size_t before = unconfirmed_.size();
  for (sent_until_ = std::max(sent_until_, due - max_catching_up); sent_until_ < due; ++sent_until_)
    send_input();
  if (unconfirmed_.size() > before) peer_->flush();
}

void PlayerBot::apply_update(client::Update update) {
  if (epoch_ && *epoch_ != update.snapshot.epoch) forget_inputs();
  epoch_ = update.snapshot.epoch;
  last_input_ = update.last_input;
  lacks_entities_ = oldest_deferred_in(update) == Ticks::min();
  unconfirmed_.confirm(update.last_input, update.received_at,
                       [&](InputLatency latency) { log_.latencies.push_back(latency); });
  const auto is_own_shot = [&](const session::Cue& cue) { return is_shot_by(cue, peer_->seat()); };
  if (owes_a_shot() && std::ranges::any_of(update.cues, is_own_shot)) fire_.reset();
  answers_.insert(answers_.end(), update.answers.begin(), update.answers.end());
  if (fighter_) return;
  log_.trace.push_back(snapshot_from(update, *peer_));
  log_.frames.push_back({std::move(update), std::exchange(follows_on_, true)});
}

void PlayerBot::forget_inputs() {
  unconfirmed_.clear();
  prediction_.forget_steps();
}

session::Input PlayerBot::choose_input() {
  if (fighter_) return fighter_->decide(peer_->view(), peer_->seat(), prediction_);
  if (const movement::Rules* numbers = prediction_.next_rules()) navigator_.move_by(*numbers);
  const Steering steering = choose_steering();
  session::Input input{.move = steering.move, .buttons = steering.buttons, .viewed_tick = peer_->view().tick};
  if (!navigator_.is_crossing()) input.buttons |= gait_;
  input.aim = {input.move.x, 0, input.move.y};
  aim_and_press(input);
  return input;
}

void PlayerBot::send_input() {
  if (unconfirmed_.is_full()) return;
  const session::Input input = choose_input();
  const bool is_idle = input.move == Vec2() && input.buttons == sent_gait_ && gait_ == sent_gait_ &&
                       !is_in_motion() && (input.game_buttons | sent_game_buttons_) == 0;
  if (is_idle && unconfirmed_.size() >= max_unconfirmed_when_idle) return;
  sent_gait_ = gait_;
  sent_game_buttons_ = input.game_buttons;
  const std::uint32_t sequence = peer_->queue(input);
  prediction_.step(sequence, input.move, input.buttons);
  unconfirmed_.add(sequence, channel_->now(), input);
}

void PlayerBot::walk(const Goal& goal) {
  stand();
  goal_ = goal;
}

void PlayerBot::roam() {
  stand();
  roaming_to_ = prediction_.position();
  rest_left_ = {};
}

void PlayerBot::stand() {
  goal_.reset();
  near_end_.reset();
  roaming_to_.reset();
  errand_began_at_.reset();
  is_lost_ = false;
}

void PlayerBot::press(const Press& press) { press_ = press; }

bool PlayerBot::is_pressing() const {
  const bool is_dashing = press_.buttons == session::button::dash && is_playing() && is_in_motion();
  return press_.duration > Ticks{} || unconfirmed_.any_presses(press_.buttons, press_.game_buttons) ||
         is_dashing;
}

bool PlayerBot::is_changing_gait() const {
  if (!is_playing()) return false;
  const session::Player* self = peer_->view().player(peer_->seat());
  const bool should_crouch = gait_ == session::button::crouch;
  return self != nullptr && !self->down && self->stance.crouched != should_crouch;
}

std::optional<v1::Answer> PlayerBot::answer_to(std::uint32_t command) const {
  const auto found = std::ranges::find(answers_, command, &v1::Answer::command);
  return found == answers_.end() ? std::nullopt : std::optional(*found);
}

Steering PlayerBot::choose_steering() {
  if (const std::optional<Steering> steering = run_errands()) return *steering;
  if (goal_) return pursue_goal();
  if (navigator_.is_crossing()) return toward(prediction_.position(), 1).value_or(Steering{});
  if (fire_ && fire_->chase && target_within(chasing_range) == nullptr) {
    if (const pack::Enemy* member = targeting().nearest(peer_->view().enemies, fire_->type))
      return toward(member->position, 1).value_or(Steering{});
  }
  return roaming_to_ ? choose_roaming_steering() : Steering{};
}

Steering PlayerBot::choose_roaming_steering() {
  if (rest_left_ > Ticks{}) {
    --rest_left_;
    return {};
  }
  Steering steering = toward(*roaming_to_, roaming_arrival_m).value_or(Steering{});
  if (!navigator_.is_crossing()) steering.move *= roaming_pace;
  if (steering != Steering{} || is_in_motion()) return steering;
  const world::Terrain& terrain = prediction_.terrain();
  if (const auto here = terrain.project(session::player_agent, prediction_.position())) {
    roaming_to_ = terrain.random_point(session::player_agent, *here, roaming_radius_m, random_).position;
  }
  if (flat_distance(*roaming_to_, prediction_.position()) > 2 * roaming_arrival_m) rest_left_ = roaming_rest;
  return {};
}

Targeting PlayerBot::targeting() const {
  const std::optional<movement::State> motion = prediction_.motion();
  return {rules_, prediction_.terrain(), prediction_.position(), motion && motion->crouched};
}

void PlayerBot::aim_and_press(session::Input& input) {
  if (fire_) {
    input.weapon = fire_->weapon;
    const pack::Enemy* target = target_within(1);
    if (target != nullptr) input.aim = targeting().aim_at(*target);
    if (target != nullptr && !(fire_->once && unconfirmed_.any_presses(session::button::fire)))
      input.buttons |= session::button::fire;
  }
  repeat_presses(input);
  if (press_.duration > Ticks{}) {
    --press_.duration;
    hold(press_, input);
  }
}

void PlayerBot::hold(const Press& press, session::Input& input) const {
  input.buttons |= press.buttons;
  input.game_buttons |= press.game_buttons;
  const std::optional<Vec3> place = press.facing ? place_of(*press.facing) : std::nullopt;
  if (!press.facing || !place) return;
  input.aim = press.facing->kind == Goal::member
                  ? targeting().aim_at(*targeting().nearest(peer_->view().enemies, press.facing->type))
                  : *place - prediction_.position();
  if (press.buttons == session::button::dash && flat(input.aim) != Vec2())
    input.move = glm::normalize(flat(input.aim));
}

const pack::Enemy* PlayerBot::target_within(float part_of_range) const {
  const float range_m = rules_.weapons.at(fire_->weapon).range * part_of_range;
  return targeting().nearest_to_hit(peer_->view().enemies, range_m, fire_->type);
}

}  // namespace packraid::netsim
