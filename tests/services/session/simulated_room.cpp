#include "tests/services/session/simulated_room.hpp"

#include "wire/build_id.hpp"
#include "wire/frames/play_messages.hpp"

namespace packraid::testing {
namespace {

class FrameKeepingStream final : public services::Stream {
 public:
  FrameKeepingStream(std::shared_ptr<services::Stream> to, std::vector<v1::Frame>& frames)
      : to_(std::move(to)), frames_(frames) {}

  void send(std::string bytes) override {
    v1::ServerMessage message;
    if (message.ParseFromString(bytes) && message.has_frame()) frames_.push_back(message.frame());
    to_->send(std::move(bytes));
  }
  void finish(Status status) override { to_->finish(std::move(status)); }
  void reply(std::string bytes) override { to_->reply(std::move(bytes)); }

 private:
  std::shared_ptr<services::Stream> to_;
  std::vector<v1::Frame>& frames_;
};

}  // namespace

class SimulatedRoom::Listener final : public services::StreamListener {
 public:
  Listener(SimulatedRoom& at, std::string player)
      : at_(at), player_(std::move(player)), stream_(at.last_stream) {}

  void on_message(std::string_view bytes) override {
    v1::ClientMessage message;
    ASSERT_TRUE(message.ParseFromString(std::string(bytes)));
    if (!message.has_join()) return at_.room->receive(*stream_, message);
    if (Status joined = at_.room->join(message.join(), player_, stream_); !joined)
      stream_->finish(std::move(joined));
  }
  void on_closed() override { at_.room->stream_closed(*stream_); }

 private:
  SimulatedRoom& at_;
  std::string player_;
  std::shared_ptr<services::Stream> stream_;
};

services::RoomRules party_room_rules() {
  services::RoomRules rules{services::Purpose::run, 30s, 60s};
  const std::string second_weapon = must(default_library()->game(hunted_arena))->rules.weapons.at(1).name;
  std::vector<content::LoadoutOption>& loadouts = rules.party.rules.loadouts;
  loadouts.push_back({.id = "scout", .weapons = {second_weapon}, .health_percent = 50});
  loadouts.push_back({.id = "tank", .locked = true, .health_percent = 300});
  return rules;
}

v1::Guest invited(const std::string& player_id, const std::string& name, const std::string& loadout) {
  v1::Guest guest;
  guest.set_player_id(player_id);
  guest.set_name(name);
  guest.set_loadout_id(loadout);
  return guest;
}

SimulatedRoom::SimulatedRoom(services::RoomRules rules, const std::string& setup, int start_players) {
  const std::shared_ptr<const content::Game> game = must(default_library()->game(setup));
  content_hash_ = game->content_hash;
  v1::RecordingHeader header;
  header.set_build(wire::build_id());
  header.set_content_hash(content_hash_);
  header.set_setup(setup);
  header.set_seed(1);
  header.set_start_players(start_players);
  services::carry_rules(*game, header);
  room = std::make_unique<services::Room>(
      game->start(1, start_players), header, [this](std::string_view bytes) { recording += bytes; },
      std::move(rules));
  router_.bidirectional(wire::session_method("Play"),
                        [this](const services::Caller& caller, std::shared_ptr<services::Stream> stream) {
                          last_stream = std::make_shared<FrameKeepingStream>(std::move(stream), frames);
                          return services::Router::Opened(std::make_unique<Listener>(*this, caller.player()));
                        });
}

void SimulatedRoom::run_for(Ticks span) {
  for (; span > Ticks{}; --span) {
    for (const auto& channel : channels_) channel->deliver();
    room->tick();
    clock_ += std::chrono::ceil<Micros>(Ticks(1));
    for (Guest& guest : guests_) {
      if (guest.polling) std::ranges::move(guest.peer.poll(), std::back_inserter(guest.updates));
    }
  }
}

Guest& SimulatedRoom::join(const std::string& token_player, client::JoinOptions how) {
  const services::Caller caller{
      .role = token_player.empty() ? services::Role::unchecked : services::Role::player,
      .subject = token_player};
  how.content_hash = content_hash_;
  const auto& channel = channels_.emplace_back(std::make_shared<SimulatedChannel>(router_, clock_, caller));
  Guest& guest = guests_.emplace_back(Guest{client::Peer(channel, std::move(how))});
  settle();
  return guest;
}

std::string SimulatedRoom::refusal(const std::string& token_player, const client::JoinOptions& how) {
  const Guest& guest = join(token_player, how);
  if (guest.playing()) return "admitted";
  return guest.peer.ending() ? guest.peer.ending()->reason : "waiting";
}

void SimulatedRoom::drop(const Guest& guest) {
  guests_.remove_if([&](const Guest& other) { return &other == &guest; });
  settle();
}

void SimulatedRoom::send_unchecked(const v1::SessionCommand& command) {
  v1::ClientMessage message;
  *message.mutable_command() = command;
  room->receive(*last_stream, message);
}

}  // namespace packraid::testing
