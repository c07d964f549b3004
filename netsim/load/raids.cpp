#include "netsim/load/raids.hpp"

#include <algorithm>
#include <variant>

#include "netsim/link/meter.hpp"
#include "netsim/load/hideouts.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

/// Beyond this many, hideouts are created in the timed part, which then pays for them.
constexpr std::int64_t max_prepared_hideouts = 250'000;
/// How many dispatches are prepared for each hideout that the server would create in the same time.
constexpr double dispatches_per_creation = 1.5;
constexpr int trial_hideouts_per_client = 16;
constexpr int max_errors = 100;

class RaidRun {
 public:
  RaidRun(const LoadTarget& target, const RaidLoad& load) : target_(target), load_(load), ids_(load.scatter) {
    for (int i = 0; i < load.clients; ++i)
      clients_.push_back({client::RaidClient(target.connect(), try_once)});
  }

  Result<LoadReport> run() {
    TRY(prepare());
    target_.progress(fmt::format("measuring {} clients", load_.clients));
    const Micros began = now();
    end_ = began + from_seconds<Micros>(load_.seconds);
    for (Dispatcher& client : clients_) start_call(client);
    // Replies come in about the order of their calls, so waiting for the oldest polls nothing in vain.
    for (ProgressTimer progress(began); !calls_.empty(); calls_.pop_front()) {
      OpenCall& call = calls_.front();
      std::visit([&](auto& pending) { on_reply(call, pending.wait()); }, call.pending);
      start_call(*call.client);
      if (!progress.due(now())) continue;
      target_.progress(fmt::format("dispatching: {} done, {:.0f} a second, p99 {:.1f} ms", dispatches_,
                                   dispatches_ / to_seconds(now() - began), delays_.percentile_ms(0.99)));
    }
    const double seconds = to_seconds(now() - began);
    target_.progress(fmt::format("measured for {:.1f} s", seconds));
    return report(seconds);
  }

 private:
  struct Dispatcher {
    client::RaidClient api;
    LoadHideout hideout;
  };
  struct OpenCall {
    Dispatcher* client;
    Micros sent;
    std::variant<client::Pending<v1::DispatchRaidReply>, client::Pending<v1::CreateHideoutReply>> pending;
  };

  Micros now() const { return clients_.front().api.channel()->now(); }

  /// Connects every client, and creates as many hideouts as the run is likely to use.
  Status prepare() {
    const client::RaidClient& first = clients_.front().api;
    const v1::ListTargetsReply listed = TRY(first.list_targets().wait());
    for (const v1::Target& place : listed.targets()) places_.push_back(place.target_id());
    for (const Dispatcher& client : clients_) TRY(client.api.get_clock().wait());

    const Micros began = now();
    const int trial = load_.count > 0 ? 1 : load_.clients * trial_hideouts_per_client;
    std::ranges::move(TRY(create_hideouts(target_, first, ids_, trial)), std::back_inserter(unused_));
    const std::int64_t starters = std::ssize(unused_.front().raccoons);
    if (starters == 0 || places_.empty())
      return fail("NOTHING_TO_DISPATCH", "the game has no starters or no targets");
    const double likely = dispatches_per_creation * load_.seconds * per(trial, to_seconds(now() - began));
    const std::int64_t dispatches = load_.count > 0 ? load_.count : std::llround(likely);
    const std::int64_t wanted = std::min(dispatches / starters + load_.clients, max_prepared_hideouts);
    std::ranges::move(TRY(create_hideouts(target_, first, ids_, wanted - trial)),
                      std::back_inserter(unused_));
    return {};
  }

  void start_call(Dispatcher& client) {
    if (errors_ >= max_errors || (load_.count > 0 ? started_ >= load_.count : now() >= end_)) return;
    if (client.hideout.raccoons.empty() && !unused_.empty()) {
      client.hideout = std::move(unused_.front());
      unused_.pop_front();
    }
    if (load_.scatter && !unused_.empty() && !client.hideout.raccoons.empty())
      std::swap(client.hideout, unused_[random_.below(unused_.size())]);
    LoadHideout& hideout = client.hideout;
    if (hideout.raccoons.empty())
      return calls_.push_back({&client, now(), client.api.create_hideout(ids_.next())});
    const std::string& place = places_[started_++ % places_.size()];
    calls_.push_back(
        {&client, now(), client.api.dispatch_raid(hideout.id, place, {hideout.raccoons.back()})});
    hideout.raccoons.pop_back();
  }

  void on_reply(const OpenCall& call, const Result<v1::DispatchRaidReply>& reply) {
    if (!reply) return note(reply.error());
    ++dispatches_;
    delays_.add(now() - call.sent);
  }

  void on_reply(const OpenCall& call, const Result<v1::CreateHideoutReply>& reply) {
    if (!reply) return note(reply.error());
    ++created_while_timed_;
    call.client->hideout = hideout_with(reply->hideout_id(), reply->raccoons());
  }

  void note(const Error& error) {
    if (errors_++ == 0) first_error_ = error;
  }

  LoadReport report(double seconds) const {
    LoadReport report;
    report.add("seconds", seconds);
    report.add("clients", load_.clients);
    report.add("dispatches", dispatches_);
    report.add("dispatches_per_s", per(dispatches_, seconds));
    report.add_percentiles("", delays_);
    report.add("errors", errors_);
    report.add("hideouts_created_while_timed", created_while_timed_);
    if (errors_ > 0) {
      report.problems.push_back(fmt::format("{} calls failed, the first with: {} ({})", errors_,
                                            first_error_.message, first_error_.reason));
    }
    return report;
  }

  const LoadTarget& target_;
  const RaidLoad& load_;
  HideoutIds ids_;
  Random random_;
  std::vector<Dispatcher> clients_;
  std::vector<std::string> places_;
  std::deque<LoadHideout> unused_;
  std::deque<OpenCall> calls_;  ///< Oldest first.
  Micros end_{};
  std::int64_t started_ = 0;

  std::int64_t dispatches_ = 0;
  std::int64_t created_while_timed_ = 0;
  Histogram delays_;
  int errors_ = 0;
  Error first_error_;
};

}  // namespace

Result<LoadReport> load_raids(const LoadTarget& target, const RaidLoad& load) {
  TRY(make_room_for_connections(load.clients));
  return RaidRun(target, load).run();
}

}  // namespace packraid::netsim
