#include "netsim/load/sessions.hpp"

#include <algorithm>
#include <tuple>

#include "client/core/session_client.hpp"
#include "netsim/load/party.hpp"
#include "netsim/load/tcp_meter.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

constexpr int frames_per_second = 20;
/// Bots look for frames as a game would that draws 250 a second. The wait is part of the delay they report.
constexpr Millis look_every{4};
constexpr std::chrono::seconds max_winding_down{5};
constexpr client::RetryPolicy create_once{.attempt_timeout = Millis(60'000), .give_up_after = Millis::zero()};

/// A message on the stream costs the server far more than a datagram does.
int default_batch(wire::Lane lane) { return lane == wire::Lane::stream ? 2 : 1; }

class SessionRun {
 public:
  SessionRun(const LoadTarget& target, const SessionLoad& load)
      : target_(target),
        load_(load),
        lane_(lane_named(load.lane)),
        batch_(load.batch > 0 ? load.batch : default_batch(lane_)),
        channel_(target.connect()),
        client_(channel_, create_once),
        setup_(skirmish_setup(load.peers, load.enemies)),
        random_(load.seed),
        progress_(channel_->now()),
        to_open_(load.sessions) {
    target_.channel.datagram_bytes = udp_;
  }

  Result<LoadReport> run() {
    const Status played = play();
    const LoadReport outcome = report();
    wind_down();
    TRY(played);
    return outcome;
  }

 private:
  struct Running {
    LoadParty party;
    Micros ends_at;
  };

  Micros now() const { return channel_->now(); }

  Status play() {
    while (to_open_ > 0 || creating_) TRY(step("opening"));
    if (running_.empty()) return {};
    TRY(play_for(load_.warm_up_seconds, "warming up"));

    tally_ = {.mishaps = std::move(tally_.mishaps)};
    for (Running& running : running_) running.party.restart_tick_rate();
    const TcpBytes before = TRY(tcp_.read());
    *udp_ = {};
    const Micros began = now();
    measuring_ = true;
    target_.progress(fmt::format("measuring {} sessions", running_.size()));
    TRY(play_for(load_.seconds, "playing"));
    seconds_ = to_seconds(now() - began);
    target_.progress(fmt::format("measured for {:.1f} s", seconds_));
    const TcpBytes after = TRY(tcp_.read());
    carried_ = {after.down - before.down, after.up - before.up};
    carried_by_udp_ = *udp_;
    for (const Running& running : running_) note_tick_rate(running.party);
    return {};
  }

  Status play_for(double seconds, std::string_view doing) {
    const Micros end = now() + from_seconds<Micros>(seconds);
    while (now() < end && (!running_.empty() || to_open_ > 0 || creating_)) TRY(step(doing));
    return {};
  }

  Status step(std::string_view doing) {
    const Micros began = now();
    // A host that stops taking sessions in mid-run leaves a report that says so.
    if (const Status opened = open_next(began); !opened) {
      if (!measuring_) return opened;
      ++tally_.mishaps["could not open a session: " + opened.error().message];
    }
    poll_parties();
    if (progress_.due(began)) {
      target_.progress(
          fmt::format("{}: {} sessions, {} refused, {:.1f} ticks a second, input to frame p99 {:.0f} ms",
                      doing, running_.size(), refused_, per(tally_.ticks, tally_.session_seconds),
                      tally_.input_to_frame.percentile_ms(0.99)));
    }
    channel_->wait(began + look_every - now());
    return {};
  }

  Status open_next(Micros time) {
    if (!creating_ && to_open_ > 0 && time >= next_opening_) {
      v1::CreateSessionRequest request;
      request.set_setup(setup_);
      request.set_seed(random_.next());
      creating_.emplace(client_.create_session(request));
      next_opening_ = time + from_seconds<Micros>(1 / load_.opened_per_second);
      --to_open_;
    }
    const std::optional<Result<v1::CreateSessionReply>> reply = creating_ ? creating_->poll() : std::nullopt;
    if (!reply) return {};
    creating_.reset();
    if (!reply->ok()) {
      if (reply->error().code != Code::resource_exhausted) return reply->error();
      ++refused_;
      refusal_ = reply->error();
      return {};
    }
    running_.push_back(
        {LoadParty(target_, **reply, load_.peers, batch_, lane_, random_.fork()), end_of_next(time)});
    ++opened_;
    return {};
  }

  Micros end_of_next(Micros time) const {
    if (load_.churn_seconds == 0) return Micros::max();
    // The first sessions live longer by degrees, so that they are not all replaced at once.
    const double lives = opened_ < load_.sessions ? 1 + per(opened_, load_.sessions) : 1;
    return time + from_seconds<Micros>(lives * load_.churn_seconds);
  }

  void poll_parties() {
    for (auto running = running_.begin(); running != running_.end();) {
      const Micros time = now();
      running->party.poll(time, tally_);
      const bool retired = time >= running->ends_at;
      if (retired) {
        note_tick_rate(running->party);
        running->party.end();
      }
      if (!running->party.is_over()) {
        ++running;
        continue;
      }
      if (retired) ++to_open_;
      if (measuring_) std::ignore = tcp_.read();  // The reads around the measurement report a failure.
      running = running_.erase(running);
    }
  }

  void note_tick_rate(const LoadParty& party) {
    const std::optional<double> rate = measuring_ ? party.tick_rate(now()) : std::nullopt;
    if (rate) slowest_ = std::min(slowest_.value_or(*rate), *rate);
  }

  void wind_down() {
    measuring_ = false;
    for (Running& running : running_) running.party.end();
    for (const Micros end = now() + max_winding_down; !running_.empty() && now() < end;
         channel_->wait(look_every)) {
      poll_parties();
    }
  }

  LoadReport report() const {
    LoadReport report{.lane = load_.lane};
    const double running = per(tally_.session_seconds, seconds_);
    report.add("seconds", seconds_);
    report.add_rate("sessions", running, load_.sessions - refused_);
    report.add("sessions_opened", opened_);
    report.add("sessions_refused", refused_);
    const double tick_rate = per(tally_.ticks, tally_.session_seconds);
    report.add_rate("ticks_per_s", tick_rate, ticks_per_second);
    report.add_rate("slowest_ticks_per_s", slowest_.value_or(tick_rate), ticks_per_second);
    report.add_rate("frames_per_peer_s", per(tally_.frames.frames, tally_.peer_seconds), frames_per_second);
    report.add_rate("inputs_per_peer_s", per(tally_.inputs, tally_.peer_seconds), ticks_per_second);
    report.add("inputs_per_message", batch_);
    report_traffic(report);
    report.add_percentiles("input_to_frame_", tally_.input_to_frame);
    report_activity(report);

    if (refused_ > 0 && (!load_.expect_refusals || opened_ == 0)) {
      report.problems.insert(
          report.problems.begin(),
          fmt::format("{} sessions were refused: {} ({})", refused_, refusal_.message, refusal_.reason));
    }
    for (const auto& [what, count] : tally_.mishaps)
      report.problems.push_back(fmt::format("{} times, a bot {}", count, what));
    return report;
  }

  void report_traffic(LoadReport& report) const {
    report.add("down_bytes_per_peer_s", per(carried_.down + carried_by_udp_.down, tally_.peer_seconds));
    report.add("up_bytes_per_peer_s", per(carried_.up + carried_by_udp_.up, tally_.peer_seconds));
    report.add("udp_down_bytes_per_peer_s", per(carried_by_udp_.down, tally_.peer_seconds));
    report.add("udp_up_bytes_per_peer_s", per(carried_by_udp_.up, tally_.peer_seconds));
    report.add("datagram_frames_percent", tally_.frames.percent());
    if (lane_ == wire::Lane::datagram && !tally_.frames.is_mostly_datagrams())
      report.problems.push_back(describe(tally_.frames));
  }

  void report_activity(LoadReport& report) const {
    const Activity& seen = tally_.activity;
    const std::size_t alive = tally_.ticks > 0 ? tally_.fewest_enemies : 0;
    report.add("fewest_enemies_alive", alive);
    report.add("enemy_attacks_per_session_s", per(seen.enemy_attacks, tally_.session_seconds));
    report.add("metres_per_enemy_s", per(seen.enemy_metres, tally_.session_seconds * load_.enemies));
    report.add("metres_per_peer_s", per(seen.player_metres, tally_.peer_seconds));
    report.add("shots_per_peer_s", per(seen.shots, tally_.peer_seconds));
    report.add("hits_per_peer_s", per(seen.hits, tally_.peer_seconds));
    if (std::cmp_less(alive, load_.enemies))
      report.problems.push_back(
          fmt::format("a session had {} of its {} enemies alive", alive, load_.enemies));
    if (seen.enemy_attacks == 0 && seen.enemy_metres == 0)
      report.problems.emplace_back("the packs stood idle");
    if (seen.shots == 0 || seen.player_metres == 0)
      report.problems.emplace_back("the bots did not move and fire");
  }

  LoadTarget target_;
  const SessionLoad& load_;
  wire::Lane lane_;
  int batch_;
  std::shared_ptr<client::Channel> channel_;
  client::SessionClient client_;
  std::string setup_;
  Random random_;
  ProgressTimer progress_;

  int to_open_;
  Micros next_opening_{};
  std::optional<client::Pending<v1::CreateSessionReply>> creating_;
  std::list<Running> running_;
  int opened_ = 0;
  int refused_ = 0;
  Error refusal_;

  bool measuring_ = false;
  double seconds_ = 0;
  SessionTally tally_;
  std::optional<double> slowest_;
  TcpMeter tcp_;
  TcpBytes carried_;
  std::shared_ptr<client::DatagramBytes> udp_ = std::make_shared<client::DatagramBytes>();
  client::DatagramBytes carried_by_udp_;
};

}  // namespace

Result<LoadReport> load_sessions(const LoadTarget& target, const SessionLoad& load) {
  TRY(make_room_for_connections(load.sessions * load.peers));
  return SessionRun(target, load).run();
}

}  // namespace packraid::netsim
