#include "netsim/cohort/hosting.hpp"

#include <algorithm>

#include "client/core/session_client.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "wire/build_id.hpp"
#include "wire/recording_reader.hpp"

namespace packraid::netsim {
namespace {

using namespace std::chrono_literals;

/// Shorter than the time after which an empty session expires by itself, which would hide a leak.
constexpr Micros time_to_let_go = 20s;

client::SessionClient session_client_of(const Cohort& cohort) {
  return client::SessionClient(cohort.direct(), runner_retries);
}

Status wait_for(Cohort& cohort, std::string_view what, const std::function<bool()>& done) {
  if (TRY(cohort.until(runner_timeout, done))) return {};
  return fail("TIMED_OUT", "waited {} s for {}", runner_timeout.count(), what);
}

bool has_ended(const PlayerBot& bot) {
  return bot.peer() != nullptr && bot.peer()->state() == client::PeerState::ended;
}

Result<bool> is_hosted(Cohort& cohort, const SessionEvidence& evidence) {
  const Result<v1::SessionStatus> status =
      cohort.await(session_client_of(cohort).session_status(evidence.ticket));
  if (!status && !has_reason(status.error(), "BAD_TICKET")) return status.error();
  return status.ok();
}

Result<std::vector<std::string>> held_now(Cohort& cohort, const std::vector<SessionEvidence>& sessions) {
  std::vector<std::string> held;
  for (const SessionEvidence& evidence : sessions) {
    if (!evidence.ticket.empty() && TRY(is_hosted(cohort, evidence)))
      held.push_back("session " + evidence.session_id);
  }
  if (!cohort.test_host().owns_host()) return held;
  const v1::HostStatus host = TRY(cohort.await(session_client_of(cohort).host_status()));
  if (host.sessions() + host.seats() + host.streams() == 0) return held;
  held.push_back(fmt::format("{} sessions, {} seats and {} streams on the host", host.sessions(),
                             host.seats(), host.streams()));
  return held;
}

std::string guest_id_of(int peer) { return "cohort-" + lower_case(peer_name(peer)); }

std::string loadout_of(int peer, const MissionChoice& mission) {
  return mission.loadouts.empty() ? "" : mission.loadouts[peer % mission.loadouts.size()];
}

Status seat_everyone(Cohort& cohort, SessionEvidence& evidence, const v1::CreateSessionReply& created,
                     const MissionChoice& mission, std::uint64_t seed) {
  evidence.session_id = created.session_id();
  evidence.ticket = created.ticket();

  Random random(seed);
  for (int peer = 0; peer < cohort.size(); ++peer) {
    const client::JoinOptions join{.ticket = evidence.ticket,
                                   .content_hash = evidence.game->content_hash,
                                   .seat = seat_of(entity_of_peer(peer)),
                                   .player_id = mission.has_locked_loadout ? guest_id_of(peer) : "",
                                   .loadout_id = loadout_of(peer, mission),
                                   .datagrams = cohort.test_host().lane() == wire::Lane::datagram};
    cohort[peer].player = std::make_unique<PlayerBot>(cohort[peer].channel, join, evidence.game->rules,
                                                      evidence.game->plan, random.fork());
    cohort[peer].may_end = false;
  }
  for (int peer = 0; peer < cohort.size(); ++peer) {
    cohort[peer].player->join();
    TRY(wait_for(cohort, peer_and_seat(peer) + " to be seated",
                 [&] { return cohort[peer].player->is_playing(); }));
  }
  return wait_for(cohort, "play to start", [&] {
    return std::ranges::all_of(cohort.named({}), [&](int peer) {
      const PlayerBot& bot = *cohort[peer].player;
      return bot.is_playing() && bot.peer()->view().phase != session::Phase::waiting;
    });
  });
}

}  // namespace

Status check_build(Cohort& cohort) {
  const v1::HostStatus host = TRY(cohort.await(session_client_of(cohort).host_status()));
  if (host.build() == wire::build_id()) return {};
  return fail("OTHER_BUILD", "the server is build {} and this is \"{}\"", in_quotes(host.build()),
              wire::build_id());
}

Status begin_session(Cohort& cohort, SessionEvidence& evidence, const MissionChoice& mission,
                     const std::string& setup, std::uint64_t seed) {
  v1::CreateSessionRequest request;
  request.set_start_players(cohort.size());
  request.set_setup(setup);
  if (setup.empty()) {
    request.set_mission_id(mission.id);
    request.set_difficulty(mission.difficulty);
    evidence.is_backend_owned = mission.backend_only;
  }
  // Only a guest list gives a locked loadout to one who has not bought it.
  for (int peer = 0; peer < cohort.size() && mission.has_locked_loadout; ++peer) {
    v1::Guest& guest = *request.add_guests();
    guest.set_player_id(guest_id_of(peer));
    guest.set_loadout_id(loadout_of(peer, mission));
  }
  if (cohort.test_host().owns_host() || !setup.empty()) request.set_seed(seed);
  const v1::CreateSessionReply created = TRY(cohort.await(session_client_of(cohort).create_session(request)));
  return seat_everyone(cohort, evidence, created, mission, seed);
}

Status begin_encounter(Cohort& cohort, SessionEvidence& evidence, int peer, content::GameLibrary& library,
                       std::uint64_t seed) {
  evidence.hideout_id = cohort[peer].raider->hideout().hideout_id();
  evidence.raid_id = cohort[peer].raider->raid_id();
  const client::SessionClient own(cohort[peer].channel, runner_retries);
  const v1::CreateSessionReply created =
      TRY(cohort.await(own.play_encounter(evidence.hideout_id, evidence.raid_id, cohort.size())));
  evidence.game = TRY(library.game(created.setup()));
  return seat_everyone(cohort, evidence, created, {}, seed);
}

Status end_session(Cohort& cohort, const SessionEvidence& evidence) {
  if (evidence.ticket.empty() || !TRY(is_hosted(cohort, evidence))) return {};
  // The script may have left the owner's seat disconnected, or nobody seated at all.
  for (int peer = 0; peer < cohort.size(); ++peer) {
    PlayerBot& bot = *cohort[peer].player;
    cohort[peer].may_end = true;
    bot.stand();
    if (bot.peer() == nullptr || has_ended(bot)) bot.join();
  }
  if (evidence.is_backend_owned) {
    v1::EndSessionRequest request;
    request.set_session_id(evidence.session_id);
    TRY(cohort.await(session_client_of(cohort).end_session(request)));
  }
  Micros ask_again{};
  return wait_for(cohort, "the session to end", [&] {
    for (const int peer : cohort.named({})) {
      client::Peer& stream = *cohort[peer].player->peer();
      const bool is_owner = cohort[peer].player->is_playing() && stream.owner() == stream.seat();
      if (is_owner && cohort.test_host().now() >= ask_again && stream.end() != 0)
        ask_again = cohort.test_host().now() + 3s;
    }
    return std::ranges::all_of(cohort.named({}), [&](int peer) { return has_ended(*cohort[peer].player); });
  });
}

Status await_recording(Cohort& cohort, const SessionEvidence& evidence, Ticks tick) {
  return wait_for(cohort, "the host to write its recording", [&] {
    Result<std::string> bytes = cohort.test_host().recording(evidence.session_id);
    if (!bytes) return false;
    const Result<wire::RecordingReader> reader = wire::RecordingReader::open(*std::move(bytes));
    return reader && reader->tick_count() >= tick.count();
  });
}

void collect_logs(Cohort& cohort, SessionEvidence& evidence) {
  for (int peer = 0; peer < cohort.size(); ++peer) {
    if (const auto bot = std::move(cohort[peer].player)) evidence.peers.push_back(bot->take_log());
  }
}

Result<std::vector<std::string>> left_on_host(Cohort& cohort, const std::vector<SessionEvidence>& sessions) {
  for (const Micros deadline = cohort.test_host().now() + time_to_let_go;;) {
    std::vector<std::string> held = TRY(held_now(cohort, sessions));
    if (held.empty() || cohort.test_host().now() > deadline) return held;
    TRY(cohort.until(100ms, [] { return false; }));
  }
}

}  // namespace packraid::netsim
