#include "tests/services/session/party.hpp"

#include <thread>

#include "client/grpc/connect.hpp"
#include "content/files/files.hpp"

namespace packraid::testing {

constexpr const char* ping_method = "/test.Party/Ping";

const std::shared_ptr<content::GameLibrary>& default_library() {
  static const auto library = must(content::GameLibrary::open(content::shipped("content")));
  return library;
}

const std::string hunted_arena = R"(
  player.health = 100000
  [[stages]]
  level = "arena"
  goal = "none"
  packs = [{ spawn = "north", members = [{ type = "crawler" }] }]
)";

std::vector<std::string> Guest::answers() const {
  std::vector<std::string> reasons;
  for (const client::Update& update : updates) {
    for (const v1::Answer& answer : update.answers)
      reasons.push_back(answer.reason().empty() ? "ok" : answer.reason());
  }
  return reasons;
}

std::vector<session::Cue> Guest::cues() const {
  std::vector<session::Cue> all;
  for (const client::Update& update : updates) all.insert(all.end(), update.cues.begin(), update.cues.end());
  return all;
}

void Party::start(services::HostSettings settings) {
  server.reset();
  router = {};
  settings.record = [this](const std::string&) {
    return [this](std::string_view bytes) { recording += bytes; };
  };
  host = must(services::SessionHost::open(default_library(), std::move(settings), true));
  host->add_routes(router);
  router.bidirectional(ping_method, [](const services::Caller&, std::shared_ptr<services::Stream> stream) {
    stream->reply("");
    return services::Router::Opened(nullptr);
  });
  server = must(services::GrpcServer::start(router, {}));
  channel = client::connect(server->address());
}

void Party::tick() {
  next_tick_ = host->advance(next_tick_);
  // Session time must not run away from a gRPC thread that a busy machine has not scheduled.
  if (server) must(client::RetriedCall(channel, ping_method, "", {}).wait());
  // A guest acknowledges by its own clock, which is slow here, so each does it at once instead.
  for (Guest& guest : guests) {
    if (!guest.polling) continue;
    std::vector<client::Update> updates = guest.peer.poll();
    if (!updates.empty()) guest.peer.flush();
    std::ranges::move(updates, std::back_inserter(guest.updates));
  }
  std::this_thread::sleep_for(2ms);
}

void Party::run_for(Ticks span) {
  for (; span > Ticks{}; --span) tick();
}

void Party::run_until(const std::function<bool()>& holds) {
  for (const Micros start = channel->now(); !holds(); tick()) {
    if (channel->now() - start > 60s) throw std::runtime_error("the condition never held");
  }
}

void Party::create(const std::string& setup) {
  v1::CreateSessionRequest request;
  request.set_setup(setup);
  session = must(ask(calls().create_session(request)));
}

Guest& Party::knock(const client::JoinOptions& how) {
  return guests.emplace_back(Guest{client::Peer(client::connect(server->address()), how)});
}

Guest& Party::join() {
  Guest& guest = knock(options());
  run_until([&] { return guest.playing(); });
  guest.peer.send({});
  run_until([&] { return guest.updates.back().last_input == 1; });
  return guest;
}

std::string Party::refusal(const client::JoinOptions& how) {
  const Guest& guest = knock(how);
  run_until([&] { return guest.ended() || guest.playing(); });
  return guest.ended() ? guest.peer.ending()->reason : "admitted";
}

}  // namespace packraid::testing
