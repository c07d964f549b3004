#include "services/session/live_encounters.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/raid_client.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

using Reply = v1::CreateSessionReply;
using Report = v1::ReportLiveEncounterRequest;
using Outcome = v1::LiveOutcome;

constexpr Ticks most_play = std::chrono::minutes(30);
constexpr int renewals_per_lease = 4;
constexpr std::size_t most_waiting_callers = 16;
constexpr client::RetryPolicy while_a_player_waits{.attempt_timeout = Millis(3000),
                                                   .give_up_after = Millis(3000)};
constexpr client::RetryPolicy until_answered{.attempt_timeout = Millis(3000),
                                             .give_up_after = std::chrono::hours(24)};

std::string difficulty_of(const v1::Raid& raid) {
  return v1::Difficulty_Name(raid.destination().difficulty()).substr(std::string_view("DIFFICULTY_").size());
}

}  // namespace

struct LiveEncounters::Attempt {
  v1::PlayEncounterRequest request;
  std::string player;
  std::vector<Responder<Reply>> callers;
  std::optional<Result<Reply>> answer;

  std::optional<client::Pending<v1::LiveEncounterReply>> beginning;
  std::optional<v1::LiveEncounterReply> lease;
  std::optional<client::Pending<v1::LiveEncounterReply>> renewing;
  Micros renew_at{};
  bool preparing = false;
  std::shared_ptr<Room> room;
  bool began = false;  ///< Enough players came, and the enemies were let loose.
  std::optional<Outcome> outcome;
  std::optional<client::Pending<v1::ReportLiveEncounterReply>> reporting;
  bool over = false;

  void tell_callers(Result<Reply> result) {
    if (!answer) answer = std::move(result);
    for (const Responder<Reply>& respond : std::exchange(callers, {})) respond(*answer);
  }

  template <class Request>
  Request about() const {
    Request message;
    message.set_hideout_id(request.hideout_id());
    message.set_raid_id(request.raid_id());
    return message;
  }
};

LiveEncounters::LiveEncounters(Rooms& rooms, const content::GameLibrary& library,
                               const HostSettings& settings, GamePreparer prepare)
    : rooms_(rooms), library_(library), settings_(settings), prepare_(std::move(prepare)) {}

LiveEncounters::~LiveEncounters() = default;

void LiveEncounters::play(const v1::PlayEncounterRequest& request, const std::string& player,
                          Responder<Reply> respond) {
  for (const auto& attempt : attempts_) {
    if (attempt->request.request_id() != request.request_id() || attempt->player != player) continue;
    if (attempt->request.SerializeAsString() != request.SerializeAsString())
      return respond(id_reused(request.request_id()));
    if (attempt->answer) return respond(*attempt->answer);
    if (attempt->callers.size() == most_waiting_callers) attempt->callers.erase(attempt->callers.begin());
    return attempt->callers.push_back(std::move(respond));
  }
  if (const Status allowed = check_new(player); !allowed) return respond(allowed.error());
  if (!raids_) raids_ = settings_.connect_to_raids();

  Attempt& attempt =
      *attempts_.emplace_back(std::make_shared<Attempt>(Attempt{request, player, {std::move(respond)}}));
  auto begin = attempt.about<v1::BeginLiveEncounterRequest>();
  begin.set_request_id(request.request_id());
  attempt.beginning = client::RaidClient(raids_, while_a_player_waits).begin_live_encounter(begin);
}

Status LiveEncounters::check_new(const std::string& player) const {
  if (!settings_.connect_to_raids) {
    return Error{Code::failed_precondition, "NO_RAID_SERVICE",
                 "this server runs no raids, and was given no --raid-server"};
  }
  return rooms_.check_space(player, std::ranges::count(attempts_, nullptr, &Attempt::room));
}

void LiveEncounters::tick() {
  for (const auto& attempt : attempts_) {
    if (attempt->beginning) await_lease(*attempt);
    if (attempt->lease && !attempt->outcome) keep_lease(attempt);
    if (attempt->room && !attempt->outcome) judge(*attempt);
    if (attempt->outcome && !attempt->over) report(*attempt);
  }
  std::erase_if(attempts_, [](const auto& attempt) { return attempt->over; });
}

bool LiveEncounters::any_unreported() const {
  return std::ranges::any_of(attempts_, [](const auto& attempt) { return attempt->outcome.has_value(); });
}

void LiveEncounters::await_lease(Attempt& attempt) {
  std::optional<Result<v1::LiveEncounterReply>> begun = attempt.beginning->poll();
  if (!begun) return;
  attempt.beginning.reset();
  if (*begun) {
    attempt.lease = *std::move(*begun);
  } else {
    attempt.tell_callers(begun->error());
    attempt.over = true;
  }
}

void LiveEncounters::keep_lease(const std::shared_ptr<Attempt>& attempt) {
  if (!attempt->renewing && raids_->now() >= attempt->renew_at) {
    auto renew = attempt->about<v1::RenewLiveEncounterRequest>();
    renew.set_attempt(attempt->lease->attempt());
    attempt->renewing = client::RaidClient(raids_, until_answered).renew_live_encounter(renew);
  }
  const auto renewed = attempt->renewing ? attempt->renewing->poll() : std::nullopt;
  if (!renewed) return;
  attempt->renewing.reset();
  attempt->renew_at = raids_->now() + Millis(attempt->lease->lease_ms()) / renewals_per_lease;

  if (*renewed) {
    // Not before a renewal: a retried request gets the ledger's first reply, also for an attempt that is
    // over.
    if (!std::exchange(attempt->preparing, true)) prepare_room(attempt);
    return;
  }
  attempt->tell_callers(renewed->error());
  if (attempt->room)
    attempt->room->close("LEASE_LOST",
                         "the ledger has taken the encounter back: " + renewed->error().message);
  attempt->room.reset();
  attempt->over = true;
}

void LiveEncounters::prepare_room(const std::shared_ptr<Attempt>& attempt) {
  const auto abandon = [attempt](const Error& why) {
    attempt->tell_callers(why);
    attempt->outcome = v1::LIVE_OUTCOME_ABANDONED;
  };
  const v1::Raid& raid = attempt->lease->raid();
  const Result<std::string> setup =
      library_.encounter_setup(raid.encounter().threat().threat_id(), difficulty_of(raid));
  if (!setup) return abandon(setup.error());

  v1::CreateSessionRequest request;
  request.set_request_id(attempt->request.request_id());
  request.set_start_players(attempt->request.start_players());
  request.set_setup(*setup);
  prepare_(*setup,
           [this, attempt, abandon, request](const Result<std::shared_ptr<const content::Game>>& game) {
             if (attempt->over) return;
             const Result<Rooms::Entry> opened =
                 game ? rooms_.open(request, attempt->player, **game, Purpose::encounter) : game.error();
             if (!opened) return abandon(opened.error());
             attempt->room = opened->room;
             attempt->tell_callers(opened->reply);
           });
}

void LiveEncounters::judge(Attempt& attempt) {
  Room& room = *attempt.room;
  if (room.session().now() >= most_play) room.close("OUT_OF_TIME", "an encounter lasts at most 30 minutes");
  const session::Phase phase = room.session().phase();
  attempt.began |= phase == session::Phase::playing;
  const bool deserted = room.visited() && room.seats_taken() == 0;
  if (deserted) room.close("SESSION_ENDED", "everyone has left");

  if (phase == session::Phase::victory) {
    attempt.outcome = v1::LIVE_OUTCOME_WON;
  } else if (phase == session::Phase::defeat) {
    attempt.outcome = v1::LIVE_OUTCOME_LOST;
  } else if (deserted || phase == session::Phase::ended || room.closed()) {
    attempt.outcome = attempt.began && room.visited() ? v1::LIVE_OUTCOME_LOST : v1::LIVE_OUTCOME_ABANDONED;
  }
}

void LiveEncounters::report(Attempt& attempt) {
  if (!attempt.reporting) {
    auto message = attempt.about<Report>();
    message.set_attempt(attempt.lease->attempt());
    message.set_outcome(*attempt.outcome);
    attempt.reporting = client::RaidClient(raids_, until_answered).report_live_encounter(message);
  }
  const auto reported = attempt.reporting->poll();
  attempt.over = reported.has_value();
  if (reported && !*reported) {
    spdlog::warn("the ledger refused the outcome of raid {}: {}", in_quotes(attempt.request.raid_id()),
                 reported->error().message);
  }
}

}  // namespace packraid::services
