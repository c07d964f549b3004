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
      route_(rules.player.speed * seconds_per_tick),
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
  if (fighter_)
    return fighter_->decide(peer_->view(), peer_->seat(), prediction_.terrain(), prediction_.position());
  session::Input input{.move = choose_move(), .viewed_tick = peer_->view().tick};
  input.aim = {input.move.x, 0, input.move.y};
  aim_and_press(input);
  return input;
}

void PlayerBot::send_input() {
  if (unconfirmed_.is_full()) return;
  const session::Input input = choose_input();
  if (input.move == Vec2() && input.buttons == 0 && unconfirmed_.size() >= max_unconfirmed_when_idle) return;
  const std::uint32_t sequence = peer_->queue(input);
  prediction_.step(sequence, input.move);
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
  roaming_to_.reset();
  is_lost_ = false;
}

void PlayerBot::press(std::uint8_t button, Ticks duration, std::optional<Vec3> facing) {
  button_ = button;
  press_left_ = duration;
  facing_ = facing;
}

bool PlayerBot::is_pressing() const { return press_left_ > Ticks{} || unconfirmed_.any_presses(button_); }

std::optional<v1::Answer> PlayerBot::answer_to(std::uint32_t command) const {
  const auto found = std::ranges::find(answers_, command, &v1::Answer::command);
  return found == answers_.end() ? std::nullopt : std::optional(*found);
}

std::optional<Vec2> PlayerBot::toward(Vec3 goal, float within_m) {
  return route_.toward(prediction_.terrain(), prediction_.position(), goal, within_m);
}

Vec2 PlayerBot::choose_move() {
  if (goal_) {
    std::optional<Vec3> place = goal_->kind == Goal::core ? peer_->view().core : goal_->position;
    if (goal_->kind == Goal::member) {
      const pack::Enemy* member = targeting().nearest(peer_->view().enemies, goal_->type);
      place = member != nullptr ? std::optional(member->position) : std::nullopt;
    }
    const std::optional<Vec2> move = place ? toward(*place, goal_->within_m) : std::nullopt;
    is_lost_ = !move && (place || !lacks_entities_);
    if (move == Vec2() && !unconfirmed_.any_moves()) goal_.reset();
    return move.value_or(Vec2());
  }
  if (fire_ && fire_->chase && target_within(chasing_range) == nullptr) {
    if (const pack::Enemy* member = targeting().nearest(peer_->view().enemies, fire_->type))
      return toward(member->position, 1).value_or(Vec2());
  }
  return roaming_to_ ? choose_roaming_move() : Vec2();
}

Vec2 PlayerBot::choose_roaming_move() {
  if (rest_left_ > Ticks{}) {
    --rest_left_;
    return {};
  }
  const Vec2 move = toward(*roaming_to_, roaming_arrival_m).value_or(Vec2());
  if (move != Vec2()) return move * roaming_pace;
  const world::Terrain& terrain = prediction_.terrain();
  if (const auto here = terrain.project(session::player_agent, prediction_.position())) {
    roaming_to_ = terrain.random_point(session::player_agent, *here, roaming_radius_m, random_).position;
  }
  if (flat_distance(*roaming_to_, prediction_.position()) > 2 * roaming_arrival_m) rest_left_ = roaming_rest;
  return {};
}

void PlayerBot::aim_and_press(session::Input& input) {
  if (fire_) {
    input.weapon = fire_->weapon;
    const pack::Enemy* target = target_within(1);
    if (target != nullptr) input.aim = targeting().aim_at(*target);
    if (target != nullptr && !(fire_->once && unconfirmed_.any_presses(session::button::fire)))
      input.buttons |= session::button::fire;
  }
  if (press_left_ > Ticks{}) {
    --press_left_;
    input.buttons |= button_;
    if (facing_) input.aim = *facing_ - prediction_.position();
  }
}

const pack::Enemy* PlayerBot::target_within(float part_of_range) const {
  const float range_m = rules_.weapons.at(fire_->weapon).range * part_of_range;
  return targeting().nearest_to_hit(peer_->view().enemies, range_m, fire_->type);
}

}  // namespace packraid::netsim
