#include "client/prediction/play_loop.hpp"

#include <algorithm>

#include "client/prediction/served_game.hpp"
#include "wire/frames/datagram_frame.hpp"

namespace packraid::client {
namespace {

// A game that hitches for longer than this does not make up the steps.
constexpr Millis longest_frame{250};

/// These shape a whole step, of which a part may have been drawn already.
constexpr std::uint8_t movement_buttons =
    session::button::jump | session::button::sprint | session::button::crouch | session::button::dash;

JoinOptions with_content_hash(JoinOptions options, const ServedGame& game) {
  if (options.content_hash.empty()) options.content_hash = game.content_hash;
  return options;
}

void show_latest_fields(EntityId entity, const wire::View& latest, wire::View& shown) {
  const wire::FieldSpan fields = wire::fields_of_entity(latest.fields, entity.value);
  const auto old = std::ranges::equal_range(shown.fields, entity, {}, &session::FieldValue::entity);
  shown.fields.insert(shown.fields.erase(old.begin(), old.end()), fields.begin(), fields.end());
}

Vec2 at_most_full_speed(Vec2 move) {
  const float length = glm::length(move);
  return std::isfinite(length) ? move / std::max(1.0F, length) : Vec2{};
}

}  // namespace

PlayLoop::PlayLoop(std::shared_ptr<Channel> channel, JoinOptions options, const session::Rules& rules,
                   const session::RunPlan& plan)
    : PlayLoop(std::move(channel), std::move(options), Prediction(rules, plan), rules.player.step_credit) {}

PlayLoop::PlayLoop(std::shared_ptr<Channel> channel, JoinOptions options, const ServedGame& game)
    : PlayLoop(std::move(channel), with_content_hash(std::move(options), game), Prediction(game),
               game.player.step_credit) {}

PlayLoop::PlayLoop(std::shared_ptr<Channel> channel, JoinOptions options, Prediction prediction,
                   Ticks step_credit)
    : channel_(std::move(channel)),
      peer_(channel_, std::move(options)),
      prediction_(std::move(prediction)),
      step_credit_(step_credit),
      polled_at_(channel_->now()),
      joining_since_(polled_at_) {}

std::optional<Scene> PlayLoop::poll(const Controls& controls) {
  const Micros now = channel_->now();
  const Micros elapsed = std::min<Micros>(now - std::exchange(polled_at_, now), longest_frame);
  // Inputs go first: they were made for the scene last shown, and for its epoch.
  if (prediction_.ready()) spend(elapsed, controls);

  Scene scene;
  const std::vector<Update> updates = peer_.poll();
  if (std::exchange(rejoins_, peer_.rejoins()) != peer_.rejoins()) {
    prediction_.forget_steps();
    sent_at_.clear();
  }
  for (const Update& update : updates) take(update, scene);
  if (!prediction_.ready()) return std::nullopt;
  draw(now, scene);
  return scene;
}

void PlayLoop::spend(Micros elapsed, const Controls& controls) {
  if (peer_.state() != PeerState::playing) return;
  pressed_for_next_tick_ |= controls.buttons & movement_buttons & ~next_.buttons;
  unsent_game_presses_ |= controls.game_buttons & ~next_.game_buttons;
  if (too_far_ahead()) return;
  // The server would refuse the whole input, step and all, for either of these.
  if (controls.aim != Vec3(0) && is_finite(controls.aim)) next_.aim = controls.aim;
  if (controls.weapon < peer_.welcome().weapons_size()) next_.weapon = controls.weapon;
  next_.viewed_tick = shown_tick_;
  next_.viewed_fraction = shown_fraction_;

  // An input's move is the mean over its tick, so a change of direction shows at once and is never taken
  // back.
  bool queued = false;
  for (auto left = static_cast<float>(to_seconds(elapsed) * ticks_per_second); left > 0;) {
    const float part = std::min(left, 1 - tick_part_);
    next_.move += at_most_full_speed(controls.move) * part;
    press(controls);
    left -= part;
    tick_part_ += part;
    if (tick_part_ < 0.999F) break;

    const std::uint32_t sequence = peer_.queue(next_);
    prediction_.step(sequence, next_.move, next_.buttons);
    sent_at_.emplace_back(sequence, polled_at_);
    next_.move = {};
    next_.buttons = 0;
    next_.game_buttons = 0;
    tick_part_ = 0;
    queued = true;
  }
  if (queued) peer_.flush();
}

void PlayLoop::press(const Controls& controls) {
  next_.game_buttons |= controls.game_buttons | std::exchange(unsent_game_presses_, 0);
  const std::uint8_t buttons = controls.buttons;
  next_.buttons |=
      tick_part_ == 0 ? buttons | std::exchange(pressed_for_next_tick_, 0) : buttons & ~movement_buttons;
}

/// Inputs beyond the server's credit would wait in its queue, and delay every later one for good.
bool PlayLoop::too_far_ahead() const {
  const std::size_t round_trip = std::min<std::size_t>(fewest_unconfirmed_, ticks_per_second);
  return prediction_.unconfirmed_steps() >= round_trip + step_credit_.count();
}

void PlayLoop::take(const Update& update, Scene& scene) {
  wire::View view = wire::view_of(wire::extrapolate(update.snapshot, update.deferred));
  wire::show_own_motion(view, peer_.seat(), update.own_motion, update.own_movement);
  if (!prediction_.ready()) prediction_.declare(peer_.declarations());
  const std::size_t unconfirmed = prediction_.unconfirmed_steps();
  if (const auto correction = prediction_.reconcile(view, peer_.seat(), update.last_input)) {
    scene.corrections_m.push_back(*correction);
    if (prediction_.unconfirmed_steps() < unconfirmed) {
      fewest_unconfirmed_ = std::min(fewest_unconfirmed_, prediction_.unconfirmed_steps());
    }
  }
  if (!interpolation_) interpolation_.emplace(update.received_at - joining_since_);
  interpolation_->set_lane(peer_.lane());
  interpolation_->add(std::move(view), update.received_at);
  cues_.insert(cues_.end(), update.cues.begin(), update.cues.end());
  scene.answers.insert(scene.answers.end(), update.answers.begin(), update.answers.end());
  scene.messages.insert(scene.messages.end(), update.messages.begin(), update.messages.end());
  scene.frame_lanes.push_back(update.lane);
  time_inputs(update, scene);
}

void PlayLoop::time_inputs(const Update& update, Scene& scene) {
  if (std::exchange(epoch_, update.snapshot.epoch) != update.snapshot.epoch) sent_at_.clear();
  for (; !sent_at_.empty() && sent_at_.front().first <= update.last_input; sent_at_.pop_front())
    scene.input_delays.push_back(update.received_at - sent_at_.front().second);
}

void PlayLoop::draw(Micros now, Scene& scene) {
  InterpolatedView moment = interpolation_->at(now);
  shown_tick_ = moment.view.tick;
  shown_fraction_ = std::clamp(moment.fraction, 0.0F, 1.0F);
  scene.world = std::move(moment.view);
  scene.frozen = moment.frozen;

  const bool over = peer_.state() == PeerState::ended;  // There may be no later scene.
  for (; !cues_.empty() && (over || cues_.front().tick <= shown_tick_); cues_.pop_front())
    scene.cues.push_back(cues_.front());
  draw_own_player(scene);
}

void PlayLoop::draw_own_player(Scene& scene) const {
  // Or the player would be seen to walk through a door that is still shut.
  const world::Terrain& terrain = prediction_.terrain();
  for (session::Door& door : scene.world.doors) {
    if (door.index < terrain.level().markers().doors.size()) door.open = terrain.is_door_open(door.index);
  }
  const auto shown = std::ranges::find(scene.world.players, peer_.seat(), &session::Player::seat);
  const session::Player* latest = peer_.view().player(peer_.seat());
  if (shown == scene.world.players.end() || latest == nullptr) return;
  *shown = *latest;
  show_latest_fields(entity_of(peer_.seat()), peer_.view(), scene.world);
  prediction_.show(*shown, next_.move, next_.buttons, tick_part_);
  if (const movement::Rules* rules = prediction_.next_rules(); rules != nullptr && rules->stamina > 0)
    scene.stamina = std::max(0.0F, 1 - static_cast<float>(shown->motion->stamina_spent) / rules->stamina);
  if (next_.aim != Vec3(0)) shown->aim = glm::normalize(next_.aim);
}

}  // namespace packraid::client
