#include "wire/frames/play_messages.hpp"

#include <utility>

#include "sim/core/fail.hpp"
#include "wire/frames/datagram.hpp"
#include "wire/frames/entity_fields.hpp"
#include "wire/frames/known_value.hpp"
#include "wire/frames/snapshot.hpp"

namespace packraid::wire {

// The enums of the protocol are numbered as those of the simulation.
static_assert(v1::Cue::Kind_MAX == static_cast<int>(session::CueKind::fell_out));
static_assert(v1::RunState::Phase_MAX == static_cast<int>(session::Phase::ended));
static_assert(v1::PlayerInput::FIRE == session::button::fire);
static_assert(v1::PlayerInput::INTERACT == session::button::interact);
static_assert(v1::PlayerInput::PLACE_COVER == session::button::place_cover);
static_assert(v1::PlayerInput::REMOVE_COVER == session::button::remove_cover);
static_assert(v1::PlayerInput::JUMP == session::button::jump);
static_assert(v1::PlayerInput::SPRINT == session::button::sprint);
static_assert(v1::PlayerInput::CROUCH == session::button::crouch);
static_assert(v1::PlayerInput::DASH == session::button::dash);

void write_vector(Vec3 v, v1::Vector3& out) {
  out.set_x(v.x);
  out.set_y(v.y);
  out.set_z(v.z);
}

std::string session_method(std::string_view name) {
  return fmt::format("/packraid.v1.SessionService/{}", name);
}

void write_input(const session::Input& input, v1::PlayerInput& out) {
  out.set_sequence(input.sequence);
  out.set_move_x(input.move.x);
  out.set_move_z(input.move.y);
  if (input.aim != Vec3(0)) write_vector(input.aim, *out.mutable_aim());
  out.set_buttons(input.buttons);
  out.set_weapon(input.weapon);
  out.set_viewed_tick(input.viewed_tick.count());
  out.set_viewed_fraction(input.viewed_fraction);
  out.set_game_buttons(input.game_buttons);
}

Result<session::Input> read_input(const v1::PlayerInput& input) {
  if (!std::in_range<std::uint8_t>(input.buttons()) || !std::in_range<std::uint8_t>(input.weapon()) ||
      !std::in_range<Ticks::rep>(input.viewed_tick())) {
    return fail("BAD_INPUT", "input {} has buttons, a weapon or a viewed tick out of range",
                input.sequence());
  }
  return session::Input{.sequence = input.sequence(),
                        .move = {input.move_x(), input.move_z()},
                        .aim = {input.aim().x(), input.aim().y(), input.aim().z()},
                        .buttons = static_cast<std::uint8_t>(input.buttons()),
                        .weapon = static_cast<std::uint8_t>(input.weapon()),
                        .viewed_tick = Ticks(input.viewed_tick()),
                        .viewed_fraction = input.viewed_fraction(),
                        .game_buttons = input.game_buttons()};
}

std::string datagram_of(const v1::DatagramInputs& message) {
  std::string datagram(1, static_cast<char>(DatagramKind::inputs));
  message.AppendToString(&datagram);
  return datagram;
}

bool read_datagram_inputs(std::string_view datagram, v1::DatagramInputs& message) {
  return datagram.starts_with(static_cast<char>(DatagramKind::inputs)) &&
         message.ParseFromArray(datagram.data() + 1, static_cast<int>(datagram.size() - 1)) &&
         message.inputs_size() <= max_inputs_in_a_message;
}

void write_cue(const session::Cue& cue, Ticks frame_tick, v1::Cue& out) {
  out.set_number(cue.number);
  out.set_ticks_ago((frame_tick - cue.tick).count());
  out.set_kind(static_cast<v1::Cue::Kind>(cue.kind));
  out.set_source(cue.source.value);
  out.set_target(cue.target.value);
  out.set_amount(cue.amount);
  out.set_x_cm(to_centimetres(cue.position.x));
  out.set_y_cm(to_centimetres(cue.position.y));
  out.set_z_cm(to_centimetres(cue.position.z));
  out.set_attack(static_cast<v1::Cue::Attack>(cue.attack));
}

std::optional<session::Cue> read_cue(const v1::Cue& cue, Ticks frame_tick) {
  const int game_index = cue.kind() - static_cast<int>(session::CueKind::first_game_cue);
  const bool is_games_own = game_index >= 0 && std::cmp_less(game_index, session::max_game_cues);
  if (!v1::Cue::Kind_IsValid(cue.kind()) && !is_games_own) return std::nullopt;
  return session::Cue{.number = cue.number(),
                      .tick = Ticks(frame_tick.count() - cue.ticks_ago()),
                      .kind = static_cast<session::CueKind>(cue.kind()),
                      .source = {cue.source()},
                      .target = {cue.target()},
                      .amount = cue.amount(),
                      .position = from_centimetres(cue.x_cm(), cue.y_cm(), cue.z_cm()),
                      .attack = known_value(cue.attack(), last_attack_kind)};
}

session::Phase read_phase(const v1::RunState& run) { return known_value(run.phase(), session::Phase::ended); }

std::optional<session::Results> read_results(const v1::RunState& run) {
  if (!run.has_results()) return std::nullopt;
  session::Results results{read_phase(run), static_cast<int>(run.results().stages_cleared()),
                           Ticks(run.results().duration_ticks())};
  for (const v1::RunResults::Player& p : run.results().players()) {
    results.players.push_back(
        {Seat{static_cast<std::uint8_t>(p.seat())},
         {p.rewards(), p.items(), p.kills(), p.damage_dealt(), p.damage_taken(), p.downs(), p.revives()},
         ParticipantId{p.participant()},
         p.left()});
  }
  return results;
}

}  // namespace packraid::wire
