#include "services/session/live_encounters.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/core/raid_client.hpp"
#include "services/common/metrics.hpp"
#include "services/session/encounter_lease.hpp"
#include "services/session/fleet_protocol.hpp"
#include "services/session/ledger_waits.hpp"
#include "services/session/request_errors.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::services {
namespace {

using Reply = v1::CreateSessionReply;

constexpr Ticks max_play = std::chrono::minutes(30);
constexpr std::size_t max_waiting_callers = 16;
constexpr std::size_t max_waiting_for_leases = 10'000;
constexpr client::RetryPolicy while_a_player_waits{.attempt_timeout = Millis(3000),
                                                   .give_up_after = Millis(3000)};

/// Any other outcome only gives the window back early, as the end of the lease would.
bool decides_the_encounter(v1::LiveOutcome outcome) {
  return outcome == v1::LIVE_OUTCOME_WON || outcome == v1::LIVE_OUTCOME_LOST;
}

/// Whether the ledger's answer to a report is that the encounter ended so.
Status check_recorded(v1::LiveOutcome outcome, const Result<v1::ReportLiveEncounterReply>& answer) {
  if (!answer) return answer.error();
  if (answer->result().passed() == (outcome == v1::LIVE_OUTCOME_WON)) return {};
  return fail("STALE_ATTEMPT", "it has another outcome for this attempt");
}

}  // namespace

struct LiveEncounters::Attempt {
  v1::PlayEncounterRequest request;
  std::string player;
  std::string placed_code;
  std::vector<Responder<Reply>> callers;
  std::optional<Result<Reply>> answer;

  std::optional<client::Pending<v1::LiveEncounterReply>> beginning;
  std::optional<EncounterLease> lease;
  v1::LiveEncounterReply leased;
  bool preparing = false;
  std::shared_ptr<HostedRoom> room;  ///< From when it opens until its players have been told how it ended.
  bool began = false;                ///< Enough players came, and the enemies were let loose.
  std::optional<v1::LiveOutcome> outcome;
  Micros decided_at{};
  bool over = false;

  void tell_callers(Result<Reply> result) {
    if (!answer) answer = std::move(result);
    for (const Responder<Reply>& respond : std::exchange(callers, {})) respond(*answer);
  }

  void cancel(std::string reason, std::string message) {
    if (!room) return;
    std::exchange(room, nullptr)
        ->when_here([reason = std::move(reason), message = std::move(message)](Room& here) {
          here.cancel(reason, message);
        });
  }

  template <class Request>
  Request about() const {
    Request message;
    message.set_hideout_id(request.hideout_id());
    message.set_raid_id(request.raid_id());
    return message;
  }
};

LiveEncounters::LiveEncounters(Rooms& rooms, const HostContent& content, RaidConnection& raids)
    : rooms_(rooms), content_(content), raids_(raids) {}

LiveEncounters::~LiveEncounters() = default;

void LiveEncounters::play(const v1::PlayEncounterRequest& request, const std::string& player,
                          const std::string& placed_code, bool draining, Responder<Reply> respond) {
  for (const auto& attempt : attempts_) {
    if (attempt->request.request_id() != request.request_id() || attempt->player != player) continue;
    if (attempt->request.SerializeAsString() != request.SerializeAsString())
      return respond(id_reused(request.request_id()));
    if (attempt->answer) return respond(*attempt->answer);
    if (attempt->callers.size() == max_waiting_callers) attempt->callers.erase(attempt->callers.begin());
    return attempt->callers.push_back(std::move(respond));
  }
  if (draining) return respond(server_draining());
  if (const Status allowed = check_new(request, placed_code.empty() ? player : ""); !allowed)
    return respond(allowed.error());

  Attempt& attempt = *attempts_.emplace_back(
      std::make_shared<Attempt>(Attempt{request, player, placed_code, {std::move(respond)}}));
  auto begin = attempt.about<v1::BeginLiveEncounterRequest>();
  begin.set_request_id(lease_request_id(request.request_id()));
  attempt.beginning = client::RaidClient(raids_.channel(), while_a_player_waits).begin_live_encounter(begin);
}

std::string LiveEncounters::lease_request_id(const std::string& request_id) const {
  if (lease_salt_.empty()) return request_id;
  const auto taken = times_taken_.find(request_id);
  const std::string hash = sha256(
      fmt::format("{}/{}/{}", lease_salt_, taken == times_taken_.end() ? 0 : taken->second, request_id));
  return fmt::format("{:02x}", fmt::join(std::vector<unsigned char>(hash.begin(), hash.end()), ""));
}

Status LiveEncounters::check_new(const v1::PlayEncounterRequest& request,
                                 const std::string& limited_player) const {
  if (const auto game = content_.default_game()) TRY(check_start_players(request.start_players(), *game));
  TRY(raids_.check_configured());
  return rooms_.check_space(limited_player, about_to_open());
}

int LiveEncounters::about_to_open() const {
  return std::ranges::count_if(attempts_,
                               [](const auto& attempt) { return !attempt->room && !attempt->outcome; });
}

bool LiveEncounters::interrupt(const Room& room, const std::string& farewell) {
  if (room.session().results()) return false;
  for (const auto& attempt : attempts_) {
    if (!attempt->room || attempt->room->id() != room.id() || attempt->outcome) continue;
    attempt->cancel("SESSION_ENDED", farewell);
    set_outcome(*attempt, v1::LIVE_OUTCOME_INTERRUPTED);
    return true;
  }
  return false;
}

void LiveEncounters::tick() {
  for (const auto& attempt : attempts_) {
    if (attempt->beginning) await_lease(*attempt);
    if (attempt->room && !attempt->room->away() && !attempt->outcome) check_outcome(*attempt);
    if (attempt->lease && !attempt->outcome) keep_lease(attempt);
    if (attempt->outcome && !attempt->over) report(*attempt);
  }
  std::erase_if(attempts_, [](const auto& attempt) { return attempt->over; });
}

void LiveEncounters::await_lease(Attempt& attempt) {
  std::optional<Result<v1::LiveEncounterReply>> begun = attempt.beginning->poll();
  if (!begun) return;
  attempt.beginning.reset();
  if (*begun) {
    auto leased = attempt.about<v1::RenewLiveEncounterRequest>();
    leased.set_attempt((*begun)->attempt());
    attempt.lease.emplace(raids_.channel(), std::move(leased), Millis((*begun)->lease_ms()));
    attempt.leased = **begun;
  } else {
    if (times_taken_.size() >= max_waiting_for_leases) times_taken_.clear();
    if (has_reason(begun->error(), "ENCOUNTER_LIVE")) ++times_taken_[attempt.request.request_id()];
    attempt.tell_callers(begun->error());
    attempt.over = true;
  }
}

void LiveEncounters::keep_lease(const std::shared_ptr<Attempt>& attempt) {
  EncounterLease& lease = *attempt->lease;
  if (const Status renewed = lease.renew(); !renewed) {
    attempt->tell_callers(renewed.error());
    attempt->cancel("LEASE_LOST", "the ledger has taken the encounter back: " + renewed.error().message);
    attempt->over = true;
  } else if (lease.unconfirmed_for() > max_wait_for_ledger) {
    spdlog::warn("the encounter of raid {} is called off: the ledger has not renewed its lease for {} s",
                 in_quotes(attempt->request.raid_id()), max_wait_for_ledger.count());
    attempt->tell_callers(fail("LEDGER_UNREACHABLE", "the raid server does not answer"));
    attempt->cancel("LEASE_LOST", "the raid server does not answer, so this fight does not count");
    set_outcome(*attempt, v1::LIVE_OUTCOME_INTERRUPTED);
  } else if (attempt->room) {
    attempt->room->when_here([safe = lease.is_safe()](Room& room) { room.set_paused(!safe); });
  } else if (lease.is_safe() && !std::exchange(attempt->preparing, true)) {
    prepare_room(attempt);
  }
}

void LiveEncounters::prepare_room(const std::shared_ptr<Attempt>& attempt) {
  const auto abandon = [this, attempt](const Error& why) {
    attempt->tell_callers(why);
    set_outcome(*attempt, v1::LIVE_OUTCOME_INTERRUPTED);
  };
  const SharedLibrary library = content_.library();
  Result<SessionPlan> plan = plan_encounter(attempt->request, attempt->leased, *library);
  if (!plan) return abandon(plan.error());
  plan->placed_code = attempt->placed_code;

  v1::CreateSessionRequest request;
  request.set_request_id(attempt->request.request_id());
  request.set_start_players(attempt->request.start_players());
  const GameCallback open = [this, attempt, abandon, request, plan](const auto& game) {
    if (attempt->over || attempt->outcome) return;
    const Result<const Rooms::Entry*> opened =
        game ? rooms_.open(request, attempt->player, *plan, *game) : game.error();
    if (!opened) return abandon(opened.error());
    attempt->room = (*opened)->room;
    attempt->tell_callers((*opened)->reply);
  };
  content_.prepare(library, plan->setup, open);
}

void LiveEncounters::check_outcome(Attempt& attempt) {
  Room& room = attempt.room->room();
  const session::Phase phase = room.session().phase();
  attempt.began |= phase == session::Phase::playing;
  if (room.outcome_pending()) {
    const bool lost = phase == session::Phase::defeat || (attempt.began && room.visited());
    const v1::LiveOutcome unless_won = lost ? v1::LIVE_OUTCOME_LOST : v1::LIVE_OUTCOME_ABANDONED;
    set_outcome(attempt, phase == session::Phase::victory ? v1::LIVE_OUTCOME_WON : unless_won);
  } else if (room.closed()) {
    set_outcome(attempt, room.faulted() ? v1::LIVE_OUTCOME_INTERRUPTED : v1::LIVE_OUTCOME_ABANDONED);
  } else if (room.session().now() >= max_play) {
    room.close("OUT_OF_TIME", "an encounter lasts at most 30 minutes");
  } else if (room.visited() && room.seats_taken() == 0) {
    room.close("SESSION_ENDED", "everyone has left");
  }
}

void LiveEncounters::set_outcome(Attempt& attempt, v1::LiveOutcome outcome) {
  attempt.outcome = outcome;
  attempt.decided_at = raids_.channel()->now();
  if (attempt.room && !decides_the_encounter(outcome))
    std::exchange(attempt.room, nullptr)->when_here(&Room::confirm_outcome);
}

void LiveEncounters::report(Attempt& attempt) {
  const v1::LiveOutcome outcome = *attempt.outcome;
  const Micros waited = raids_.channel()->now() - attempt.decided_at;
  auto answer = attempt.lease->report(outcome);
  if (!decides_the_encounter(outcome)) {
    attempt.over = answer || waited > max_wait_for_ledger;
    return;
  }
  if (!answer && waited > max_wait_for_ledger)
    attempt.cancel("OUTCOME_UNKNOWN",
                   "the raid server does not answer; the raid will show whether this fight counted");
  if (!answer && waited > max_time_to_report)
    answer = fail("LEDGER_UNREACHABLE", "it has not answered for a day");
  if (!answer) return;

  attempt.over = true;
  const Status recorded = check_recorded(outcome, *answer);
  if (recorded && attempt.room) attempt.room->when_here(&Room::confirm_outcome);
  if (recorded) return;
  metrics().outcomes_refused.Increment();
  spdlog::warn("the ledger refused {} for raid {} of hideout {}: {}", v1::LiveOutcome_Name(outcome),
               in_quotes(attempt.request.raid_id()), in_quotes(attempt.request.hideout_id()),
               recorded.error().message);
  // Any other refusal does not rule out that an earlier report was taken.
  attempt.cancel(has_reason(recorded.error(), "STALE_ATTEMPT") ? "LEASE_LOST" : "OUTCOME_UNKNOWN",
                 "the ledger refused this fight's outcome: " + recorded.error().message);
}

}  // namespace packraid::services
