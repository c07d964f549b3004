#include "tests/services/session/simulated_encounter.hpp"

#include "client/core/raid_client.hpp"
#include "content/files/files.hpp"
#include "persistence/sqlite/sqlite_store.hpp"
#include "tests/services/raid/requests.hpp"
#include "tests/sim/raid/sample_game.hpp"

namespace packraid::testing {
namespace {

std::shared_ptr<content::GameLibrary> library_with_a_dog() {
  static const Scratch folder;
  static const auto library = [] {
    std::filesystem::copy(content::shipped("content"), folder.path(),
                          std::filesystem::copy_options::recursive);
    folder.write("encounters/aggressive_dog/easy.toml", standing_dog);
    return must(content::GameLibrary::open(folder.path()));
  }();
  return library;
}

std::shared_ptr<const raid::GameRules> game_with_a_dog_next_door() {
  auto game = std::make_shared<raid::GameRules>(sample_game());
  game->terms.backup_window = 20s;
  raid::Target& kennel = game->targets.at(1);
  kennel.destination.distance_m = 1;
  kennel.total_work = 10;
  kennel.threats = {
      {{"aggressive_dog", "Dog", {raid::Stat::speed, raid::Stat::strength}, 10, raid::Standing::dead}}, {1}};
  return game;
}

}  // namespace

template <class Request>
Result<std::string> SimulatedEncounter::commit(const Request& request) {
  if (!ledger_) return Error{Code::unavailable, "UNREACHABLE", "the raid server is down"};
  return must(ledger_->commit(std::array{services::make_change(request)})).outcomes.front();
}

template <class Request, class Reply>
void SimulatedEncounter::serve(std::string_view name) {
  ledger_routes_.unary<Request, Reply>(
      client::raid_method(name),
      [this](const services::Caller&, const Request& request, const services::Responder<Reply>& respond) {
        const Result<std::string> reply = commit(request);
        respond(reply ? client::parse_reply<Reply>(*reply) : reply.error());
      });
}

SimulatedEncounter::SimulatedEncounter(services::HostSettings settings,
                                       const std::shared_ptr<content::GameLibrary>& library)
    : SimulatedHost(
          [&] {
            settings.connect_to_raids = [this] { return link_; };
            return settings;
          }(),
          library ? library : library_with_a_dog()) {
  serve<v1::BeginLiveEncounterRequest, v1::LiveEncounterReply>("BeginLiveEncounter");
  serve<v1::RenewLiveEncounterRequest, v1::LiveEncounterReply>("RenewLiveEncounter");
  serve<v1::ReportLiveEncounterRequest, v1::ReportLiveEncounterReply>("ReportLiveEncounter");
  serve<v1::ReportRunRequest, v1::ReportRunReply>("ReportRun");
  before_tick = [this] {
    if (ledger_ && ledger_->until_due() <= Micros::zero()) must(ledger_->commit({}));
    link_->deliver();
  };
  start_ledger();

  auto create = about<v1::CreateHideoutRequest>("den");
  create.set_request_id("create");
  must(commit(create));
  auto raid = dispatch("den", "kennel", {1, 2});
  raid.set_request_id("dispatch");
  must(commit(raid));
  run_until([this] { return encounter().has_threat(); });
}

SimulatedEncounter::~SimulatedEncounter() { host.reset(); }  // Its calls go before their link.

client::Pending<v1::CreateSessionReply> SimulatedEncounter::ask_to_play() {
  return client::SessionClient(connect("den"), {.attempt_timeout = 5min, .give_up_after = {}})
      .play_encounter("den", "raid-1");
}

Guest& SimulatedEncounter::play() {
  session = must(ask(ask_to_play()));
  return join(session, connect("den"));
}

void SimulatedEncounter::stop_ledger() { ledger_.reset(); }

void SimulatedEncounter::start_ledger() {
  ledger_ = must(services::Ledger::open(
      must(persistence::open_sqlite_store(folder_.path() / persistence::ledger_file_name, {})),
      game_with_a_dog_next_door(), {.real_time = [this] { return clock; }, .seeds = [] { return 1U; }}));
}

std::int64_t SimulatedEncounter::scraps_of_the_den() {
  const v1::LootStore store = must(ledger_->ask(about<v1::GetHideoutRequest>("den"))).store();
  std::int64_t total = 0;
  for (const auto* pile : {&store.stored(), &store.claimable()}) {
    for (const v1::LootStack& stack : *pile) total += stack.item() == "scraps" ? stack.amount() : 0;
  }
  return total;
}

std::vector<v1::RunResult> SimulatedEncounter::runs_of(const std::string& player) {
  const v1::ListRunHistoryReply history = must(ledger_->ask(about<v1::ListRunHistoryRequest>(player)));
  return {history.runs().begin(), history.runs().end()};
}

v1::RaidEncounter SimulatedEncounter::encounter() {
  return must(ledger_->ask(about<v1::GetRaidRequest>("den", 1))).raid().encounter();
}

}  // namespace packraid::testing
