#include "services/session/party_chat.hpp"

#include <cmath>

#include "services/session/party_text.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

constexpr int player_messages_per_second = 1;
constexpr std::chrono::seconds player_message_burst{5};
// More than a full party can send. It binds only clients that keep coming back as someone else.
constexpr int session_messages_per_second = 32;
constexpr std::chrono::seconds session_message_burst{4};
/// All that a session can take in a second, while even the slowest stream gets two frames.
constexpr std::size_t max_recent_messages = session_messages_per_second * (session_message_burst.count() + 1);
constexpr std::size_t max_history_lines = 32;
constexpr float max_ping_metres = 100'000;

Status check_ping_position(const v1::SessionCommand& ping) {
  if (!ping.has_position()) return fail("BAD_REQUEST", "a ping must have a position");
  const v1::Vector3& at = ping.position();
  const auto is_near = [](float metres) { return std::abs(metres) <= max_ping_metres; };  // NaN is not.
  if (is_near(at.x()) && is_near(at.y()) && is_near(at.z())) return {};
  return fail("BAD_REQUEST", "a ping's position must be within {} m of the origin on each axis",
              max_ping_metres);
}

void keep_message(const v1::PartyMessage& message, std::deque<v1::PartyMessage>& kept, std::size_t max) {
  kept.push_back(message);
  if (kept.size() > max) kept.pop_front();
}

}  // namespace

PartyChat::PartyChat() : session_rate_(session_messages_per_second, session_message_burst) {}

Status PartyChat::post(const v1::SessionCommand& command, Seat seat, const Participant& sender) {
  const bool is_ping = command.kind() == v1::SessionCommand::PING;
  TRY(check_message_text(command.text()));
  if (is_ping) TRY(check_ping_position(command));
  if (!is_ping && trimmed(command.text()).empty()) return fail("BAD_TEXT", "a line of chat cannot be empty");
  TRY(take_allowance(sender.id));

  v1::PartyMessage message;
  message.set_number(++last_number_);
  message.set_seat(seat.value);
  message.set_name(sender.name);
  message.set_text(command.text());
  if (is_ping) {
    *message.mutable_position() = command.position();
    message.DiscardUnknownFields();  // Or a client could send the party kilobytes in them.
  } else {
    keep_message(message, history_, max_history_lines);
  }
  keep_message(message, recent_, max_recent_messages);
  return {};
}

Status PartyChat::take_allowance(ParticipantId sender) {
  std::erase_if(player_rates_, [this](const auto& entry) { return entry.second.rested(now_); });
  const auto known = player_rates_.find(sender);
  Rate rate =
      known != player_rates_.end() ? known->second : Rate(player_messages_per_second, player_message_burst);
  if (!rate.take(now_)) {
    return fail("CHAT_TOO_FAST", "a player may send {} messages at once, and then {} a second",
                player_messages_per_second * player_message_burst.count(), player_messages_per_second);
  }
  if (!session_rate_.take(now_))
    return fail("CHAT_TOO_FAST", "a party may send {} messages a second", session_messages_per_second);
  player_rates_.insert_or_assign(sender, rate);
  return {};
}

void PartyChat::write_history(std::uint32_t through, v1::Frame& frame) const {
  for (const v1::PartyMessage& line : history_) {
    if (line.number() <= through) *frame.add_messages() = line;
  }
}

void PartyChat::write_since(std::uint32_t number, v1::Frame& frame) const {
  if (number == last_number_) return;
  for (const v1::PartyMessage& message : recent_) {
    if (message.number() > number) *frame.add_messages() = message;
  }
}

}  // namespace packraid::services
