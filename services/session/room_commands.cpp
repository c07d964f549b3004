#include "services/session/room.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

using Command = v1::SessionCommand;

/// A held key or a pasted page should be told CHAT_TOO_FAST, and not lose the connection.
std::size_t max_waiting_answers(Command::Kind kind) {
  return kind == Command::CHAT || kind == Command::PING ? 128 : 16;
}

Status check_players_control(const PartySettings& party, std::string_view action) {
  if (!party.backend_owned) return {};
  return fail("BACKEND_ONLY", "this session is its backend's, so no player may {} it; you can leave", action);
}

void say_left(Stream& stream) { send_farewell(stream, "LEFT", "you left the session"); }

}  // namespace

void Room::take_message(const Stream& stream, const v1::ClientMessage& message) {
  SeatedPlayer* player = seating_.on(stream);
  const Command::Kind kind = message.command().kind();
  if (player == nullptr) {
    if (kind != Command::LEAVE) return;
    if (const std::shared_ptr<Stream> waiting = pending_joins_.forget(stream)) say_left(*waiting);
    return;
  }
  player->arrived |= player->feed->acknowledge(message.ack_tick());
  visited_ = true;
  queue_inputs(*player, message.epoch(), message.inputs());
  if (message.new_datagram_offer() && rules_.datagrams) player->feed->offer_lane_again(*rules_.datagrams);
  if (!message.has_command()) return;

  if (kind == Command::LEAVE) {
    say_left(player->feed->stream());
    seating_.remove(*player);
  } else if (const std::size_t max = max_waiting_answers(kind); player->feed->waiting_answers() >= max) {
    drop(*player, fail("TOO_MANY_MESSAGES", "over {} commands between two frames", max));
  } else {
    const Status outcome = run_command(*player, message);
    seating_.on(stream)->feed->answer(message.command().number(), outcome);  // A kick moves the players.
  }
}

void Room::take_datagrams() {
  thread_local v1::DatagramInputs message;  // Kept for its memory.
  for (SeatedPlayer& player : seating_.players()) {
    if (!player.feed) continue;
    while (player.feed->receive_datagram(session_->now(), message)) {
      visited_ = true;
      queue_inputs(player, message.epoch(), message.inputs());
    }
    player.feed->keep_lane_alive();
  }
}

Status Room::check_epoch(std::uint32_t epoch) const {
  if (epoch == session_->epoch()) return {};
  return fail("STALE_EPOCH", "the message is for epoch {} and the session is in epoch {}", epoch,
              session_->epoch());
}

void Room::queue_inputs(SeatedPlayer& player, std::uint32_t epoch,
                        const google::protobuf::RepeatedPtrField<v1::PlayerInput>& inputs) {
  if (inputs.empty()) return;
  FrameFeed& feed = *player.feed;
  if (const Status current = check_epoch(epoch); !current) return feed.answer(0, current);
  for (const v1::PlayerInput& input : inputs) {
    if (!feed.receive_input(input.sequence())) continue;
    if (is_paused()) feed.answer(0, ledger_unreachable());
    if (is_paused() || held_) {
      feed.drop_input(input.sequence());
    } else if (const Status queued = session_.submit(player.seat, input); !queued) {
      feed.answer(0, queued);
      // A client may hold such a button for long, and would run out of inputs that it may send ahead.
      if (has_reason(queued.error(), "UNDECLARED_BUTTON")) feed.drop_input(input.sequence());
    }
  }
}

Status Room::run_command(SeatedPlayer& player, const v1::ClientMessage& message) {
  const Command& command = message.command();
  switch (command.kind()) {
    case Command::READY:
    case Command::UNREADY:
      return set_ready(player, message);
    case Command::CHAT:
    case Command::PING:
      return chat_.post(command, player.seat, *roster_.find(player.participant));
    case Command::RESET:
      TRY(check_owner(player.seat, message, "reset the session"));
      TRY(check_players_control(rules_.party, "reset"));
      return reset_run();
    case Command::END:
      TRY(check_owner(player.seat, message, "end the session"));
      TRY(check_players_control(rules_.party, "end"));
      end_run("SESSION_ENDED", "the owner ended the session");
      return {};
    case Command::KICK:
      TRY(check_owner(player.seat, message, "kick a player"));
      if (!command.has_seat()) return fail("BAD_REQUEST", "a kick needs the seat of the player");
      return kick_for_owner(command.seat());
    default:
      return fail("BAD_REQUEST", "command kind {} is not known", static_cast<int>(command.kind()));
  }
}

/// Where nobody waits for it, it is accepted and does nothing, so that a client may always send it.
Status Room::set_ready(SeatedPlayer& player, const v1::ClientMessage& message) {
  if (!rules_.party.ready_up || session_->phase() != session::Phase::waiting) return {};
  TRY(check_epoch(message.epoch()));
  seating_.set_ready(player, message.command().kind() == Command::READY);
  return {};
}

Status Room::check_owner(Seat sender, const v1::ClientMessage& message, std::string_view action) const {
  if (sender == owner()) return check_epoch(message.epoch());
  return fail("NOT_OWNER", "only the owner, in seat {}, may {}", owner().value, action);
}

Status Room::reset_run() {
  if (rules_.purpose == Purpose::encounter)
    return fail("NO_SECOND_TRY", "an encounter is played once and cannot be reset");
  if (held_) return awaiting_ledger();
  runs_.abandon_run();
  TRY(session_.call(v1::RecordedCall::RESET));
  for (SeatedPlayer& player : seating_.players()) {
    if (player.feed) player.feed->restart_inputs();
  }
  seating_.clear_readiness();
  return {};
}

/// The player whose raid it is owns an encounter whenever it has a seat, so no other can kick it.
Status Room::kick_for_owner(std::uint32_t seat) {
  if (!rules_.party.guests.empty()) return fail("BACKEND_ONLY", "only a backend may kick one of its guests");
  if (seat == owner().value)
    return fail("BAD_SEAT", "seat {} is the owner's own; it can leave instead", seat);
  const SeatedPlayer* creator =
      rules_.party.creator.empty() ? nullptr : seating_.find({rules_.party.creator});
  if (creator != nullptr && creator->seat.value == seat)
    return fail("BAD_SEAT", "seat {} is that of the player who started the session", seat);
  TRY(kick_seat(seat, "the owner has put you out of the session"));
  return {};
}

}  // namespace packraid::services
