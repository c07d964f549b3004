#include <limits>

#include "services/session/party_text.hpp"
#include "tests/services/session/simulated_room.hpp"

namespace packraid::testing {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> lines_heard(const Guest& guest) {
  std::vector<std::string> lines;
  for (const client::Update& update : guest.updates) {
    for (const v1::PartyMessage& message : update.messages)
      lines.push_back(message.name() + ": " + message.text());
  }
  return lines;
}

TEST(PartyText, AnyLanguageIsFineAndControlsAreNot) {
  for (const char* fine : {"", "Zoë", "浣熊", "שלום", "👩‍🚀", "<script>"})
    EXPECT_EQ(reason_of(services::check_message_text(fine)), "ok") << fine;
  const std::string right_to_left_override{'\xE2', '\x80', '\xAE'};
  const std::string isolate{'\xE2', '\x81', '\xA6'};
  for (const std::string& bad :
       std::vector<std::string>{"a\nb", "\x1B[2J", "\x7F", "\xC2\x9B", std::string(1, '\0'), "\xE2\x80\xA8",
                                right_to_left_override, isolate, "\x80", "\xC3", "\xC3(", "\xC0\xAF",
                                "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"}) {
    EXPECT_EQ(reason_of(services::check_message_text(bad)), "BAD_TEXT") << ::testing::PrintToString(bad);
    EXPECT_EQ(reason_of(services::check_player_name(bad)), "BAD_NAME") << ::testing::PrintToString(bad);
  }
  EXPECT_EQ(reason_of(services::check_message_text(std::string(256, 'a'))), "ok");
  EXPECT_EQ(reason_of(services::check_player_name(std::string(64, 'a'))), "ok");
}

TEST(PartyMessages, ChatAndPingsReachEveryoneAndNoRecording) {
  SimulatedRoom at;
  SimulatedRoom silent;
  Guest& ada = at.join("ada");
  Guest& bo = at.join("bo");
  ada.peer.reset();
  ada.peer.say("again");  // Sent for the old epoch.
  bo.peer.ping({1, 2, 3}, "here");
  at.settle();
  EXPECT_THAT(lines_heard(ada), ElementsAre("ada: again", "bo: here"));
  EXPECT_EQ(lines_heard(bo), lines_heard(ada));
  const auto frame = std::ranges::find(at.frames, 2, &v1::Frame::messages_size);
  ASSERT_NE(frame, at.frames.end());
  EXPECT_FALSE(frame->messages(0).has_position());
  EXPECT_EQ(frame->messages(1).position().z(), 3);
  EXPECT_EQ(frame->messages(1).seat(), 1);

  Guest& owner = silent.join("ada");
  silent.join("bo");
  owner.peer.reset();
  silent.settle();
  EXPECT_EQ(at.recording, silent.recording);
}

TEST(PartyMessages, BadOnesAreAnsweredAndCostNeitherTheStreamNorTheAllowance) {
  SimulatedRoom at;
  Guest& ada = at.join("ada");
  ada.peer.say(std::string(20'000, 'a'));
  ada.peer.say("caf\xE9");
  ada.peer.say(" ");
  at.settle();
  v1::SessionCommand command;
  command.set_number(99);
  command.set_kind(v1::SessionCommand::PING);
  at.send_unchecked(command);
  command.set_kind(v1::SessionCommand::CHAT);
  command.set_text(std::string(257, 'a'));
  at.send_unchecked(command);
  ada.peer.ping({0, std::numeric_limits<float>::quiet_NaN(), 0});
  ada.peer.ping({1e9, 0, 0});
  ada.peer.ping({});
  at.settle();
  EXPECT_THAT(ada.answers(), ElementsAre("BAD_TEXT", "BAD_TEXT", "BAD_TEXT", "BAD_REQUEST", "BAD_TEXT",
                                         "BAD_REQUEST", "BAD_REQUEST", "ok"));
  EXPECT_THAT(lines_heard(ada), ElementsAre("ada: "));
}

TEST(PartyMessages, FiveAtOnceThenOneASecondWhichLeavingDoesNotRefill) {
  SimulatedRoom at;
  const Guest& bo = at.join("bo");
  Guest& ada = at.join("ada");
  for (int i = 0; i < 40; ++i) ada.peer.say("spam");
  at.settle();
  EXPECT_EQ(std::ranges::count(ada.answers(), "CHAT_TOO_FAST"), 35);
  ada.peer.leave();
  Guest& again = at.join("ada");
  again.peer.ping({});
  at.run_for(Ticks(15));
  again.peer.say("one");
  again.peer.say("two");
  at.settle();
  EXPECT_THAT(again.answers(), ElementsAre("CHAT_TOO_FAST", "ok", "CHAT_TOO_FAST"));
  EXPECT_EQ(lines_heard(bo).size(), 6);
}

TEST(PartyMessages, ASlowPeerGetsAllAndALateOneTheLatestChat) {
  SimulatedRoom at;
  Guest& slow = at.join("slow");
  slow.polling = false;
  const std::array talkers{&at.join("a"), &at.join("b"), &at.join("c")};
  for (int round = 0; round < 12; ++round) {
    for (Guest* talker : talkers) talker->peer.say(std::to_string(round));
    at.run_for(round < 4 ? Ticks(1) : Ticks(30));
  }
  slow.polling = true;
  slow.peer.ping({}, "a ping");
  at.run_for(1s);
  std::vector<std::string> all = lines_heard(*talkers[0]);
  ASSERT_EQ(all.size(), 37);
  EXPECT_EQ(lines_heard(slow), all);
  slow.peer.leave();
  EXPECT_EQ(lines_heard(at.join("late")), std::vector(all.begin() + 4, all.end() - 1));
}

TEST(PartyMessages, APeerThatRejoinsHearsWhatItMissedAndNothingTwice) {
  SimulatedRoom at;
  Guest& bo = at.join("bo");
  const Guest& ada = at.join("ada");
  bo.peer.say("before");
  at.settle();
  at.last_stream->finish(Error{Code::unavailable, "UNREACHABLE", "cut"});
  bo.peer.say("meanwhile");
  at.run_for(1s);
  EXPECT_EQ(ada.peer.rejoins(), 1);
  EXPECT_THAT(lines_heard(ada), ElementsAre("bo: before", "bo: meanwhile"));
}

TEST(PartyMessages, TheyWorkInTheLobbyInAPauseAndAfterTheRun) {
  services::RoomRules rules = party_room_rules();
  rules.purpose = services::Purpose::encounter;
  SimulatedRoom at(rules, standing_dog, 2);
  Guest& ada = at.join("ada");
  ada.peer.say("lobby");
  at.join("bo");
  at.room->set_paused(true);
  for (int second = 0; second < 7; ++second) {
    ada.peer.say("paused");
    at.run_for(1s);
  }
  EXPECT_EQ(lines_heard(ada).size(), 8);
  at.room->set_paused(false);
  ada.peer.send({.aim = at_the_dog, .buttons = session::button::fire});
  at.run_for(1s);
  at.room->confirm_outcome();
  at.settle();
  ASSERT_EQ(ada.peer.view().phase, session::Phase::victory);
  ada.peer.say("won");
  at.settle();
  EXPECT_EQ(lines_heard(ada).back(), "ada: won");
}

TEST(PartyMessages, ComingBackAsSomeoneElseCannotOutrunTheFrames) {
  services::PartyChat chat;
  v1::SessionCommand line;
  line.set_kind(v1::SessionCommand::CHAT);
  line.set_text("spam");
  std::uint32_t sender = 0;
  for (int tick = 0; tick < 30; ++tick, chat.tick()) {
    while (sender < 1000) {
      if (!chat.post(line, Seat{}, {ParticipantId{++sender}})) break;
    }
  }
  v1::Frame frame;
  chat.write_since(0, frame);
  EXPECT_GT(chat.last_number(), 128);
  EXPECT_EQ(frame.messages_size(), chat.last_number());
}

}  // namespace
}  // namespace packraid::testing
