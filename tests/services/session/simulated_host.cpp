#include "tests/services/session/simulated_host.hpp"

namespace packraid::testing {

const std::string standing_dog = R"(
  player.shield = 0
  player.health = 1
  enemies.crawler = { health = 1, speed = 0, lunge_range = 0, height = 1.8, reach = 3 }
  [[stages]]
  level = "arena"
  goal = "cleared"
  player_spawns = [[0, 0, 6], [2, 0, 6], [4, 0, 6], [6, 0, 6]]
  packs = [{ members = [{ type = "crawler", at = [0, 0, 0] }] }]
)";

SimulatedHost::SimulatedHost(services::HostSettings settings, std::shared_ptr<content::GameLibrary> library)
    : datagrams(std::dynamic_pointer_cast<SimulatedDatagrams>(settings.datagrams)),
      host(must(services::SessionHost::open(std::move(library), std::move(settings), true))) {
  host->add_routes(router);
}

void SimulatedHost::tick() {
  if (before_tick) before_tick();
  for (const auto& channel : channels_) channel->deliver();
  clock = host->advance(clock);
  for (Guest& guest : guests_) {
    if (guest.polling) std::ranges::move(guest.peer.poll(), std::back_inserter(guest.updates));
  }
}

void SimulatedHost::run_for(Ticks span) {
  for (; span > Ticks{}; --span) tick();
}

void SimulatedHost::run_until(const std::function<bool()>& holds) {
  for (const Micros start = clock; !holds(); tick()) {
    if (clock - start > 5min) throw std::runtime_error("the condition never held");
  }
}

std::shared_ptr<SimulatedChannel> SimulatedHost::connect(const std::string& player) {
  const services::Caller caller{.role = player.empty() ? services::Role::unchecked : services::Role::player,
                                .subject = player};
  channels_.push_back(std::make_shared<SimulatedChannel>(router, clock, caller));
  channels_.back()->datagrams = datagrams;
  return channels_.back();
}

v1::CreateSessionReply SimulatedHost::create(const std::string& setup) {
  v1::CreateSessionRequest request;
  request.set_setup(setup);
  request.set_seed(1);
  return must(ask(calls().create_session(request)));
}

v1::SessionStatus SimulatedHost::status(const v1::CreateSessionReply& session) {
  return must(ask(calls().session_status(session.ticket())));
}

Guest& SimulatedHost::join(const v1::CreateSessionReply& session, std::shared_ptr<SimulatedChannel> channel,
                           std::optional<Seat> seat) {
  return join({session.ticket(), session.content_hash(), seat, "", Millis::zero()}, std::move(channel));
}

Guest& SimulatedHost::join(const client::JoinOptions& how, std::shared_ptr<SimulatedChannel> channel) {
  Guest& guest = guests_.emplace_back(Guest{client::Peer(std::move(channel), how)});
  run_until([&] { return guest.playing() || guest.ended(); });
  tick();
  return guest;
}

void SimulatedHost::leave(Guest& guest) {
  guest.peer.leave();
  run_until([&] { return guest.ended(); });
}

void SimulatedHost::drop(const Guest& guest) {
  guests_.remove_if([&](const Guest& other) { return &other == &guest; });
}

}  // namespace packraid::testing
