// The real ledger, on a disk that fails, under random requests, retries and restarts.
// PACKRAID_FAULTS sets how many faults to run for, and PACKRAID_SEED the seed of the first life of a ledger.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include <cstdlib>

#include "tests/persistence/fake_disk.hpp"
#include "tests/services/raid/simulation/auditor.hpp"
#include "tests/services/raid/simulation/hosts.hpp"
#include "tests/services/raid/simulation/players.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using namespace std::chrono_literals;
using services::Change;
using services::Ledger;

constexpr int faults_in_a_life = 100;

/// Counts of what a run met, by name.
using Tally = std::map<std::string, std::int64_t>;

/// A request as its sender remembers it.
struct Sent {
  Change change;
  std::optional<v1::ReportRunRequest> report;
};

/// One ledger, from its creation through a hundred faults to a quiet end.
class Life {
 public:
  Life(std::uint64_t seed, Tally& tally)
      : random_(seed),
        disk_(random_.next()),
        players_(random_.fork()),
        hosts_(random_.fork()),
        tally_(tally) {}

  void live() {
    while (faults_ < faults_in_a_life) {
      real_ += Millis(random_.below(random_.chance(0.9) ? 2500 : 60'000));
      if (ledger_) auditor_.follow(*ledger_);  // The clock is also read between commits.
      const std::vector<std::size_t> batch = ledger_ ? next_batch() : std::vector<std::size_t>();
      with_a_fault_perhaps([&] { ledger_ ? commit(batch) : start(); });
      if (ledger_ && random_.chance(0.02)) with_a_fault_perhaps([&] { ledger_.reset(); });
      if (ledger_) audit();
    }
    settle();
  }

 private:
  Sent next_request() {
    if (!random_.chance(0.15)) return {players_.next_request(*ledger_)};
    const v1::ReportRunRequest report = hosts_.next_report();
    auditor_.runs().reported(report);
    return {services::make_change(report), report};
  }

  /// As places in `sent_`.
  std::vector<std::size_t> next_batch() {
    std::vector<std::size_t> batch;
    while (random_.chance(0.6)) {
      unanswered_.insert(sent_.size());
      sent_.push_back(next_request());
    }
    for (const std::size_t place : unanswered_) {
      if (random_.chance(0.7)) batch.push_back(place);
    }
    while (!sent_.empty() && random_.chance(0.2))
      batch.push_back(random_.below(sent_.size()));  // Stray copies.
    return batch;
  }

  void start() {
    auto store = disk_.open_store();
    if (!store) return expect_transient(store.error());
    // At this scale the clock's lead lets a raid last some dozens of commits.
    const services::LedgerSettings settings{
        50, {.max_events = 200}, [this] { return real_; }, [this] { return random_.next(); }};
    auto opened = Ledger::open(*std::move(store), game_, settings);
    if (!opened) return expect_transient(opened.error());
    ledger_ = *std::move(opened);
  }

  void commit(const std::vector<std::size_t>& batch) {
    std::vector<Change> changes;
    changes.reserve(batch.size());
    for (const std::size_t place : batch) changes.push_back(sent_[place].change);
    const Result<services::Commit> done = ledger_->commit(changes);
    if (!done) return expect_transient(done.error());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      ++tally_["requests, with retries"];
      if (random_.chance(0.15)) continue;  // The reply is lost.
      answer(sent_[batch[i]], done->outcomes[i]);
      unanswered_.erase(batch[i]);
    }
  }

  void answer(const Sent& sent, const Result<std::string>& outcome) {
    if (!sent.report) return auditor_.answered(sent.change, outcome);
    v1::ReportRunReply reply;
    reply.ParseFromString(must(outcome));
    auditor_.runs().answered(*sent.report, reply);
    if (reply.stages_paid() < sent.report->stages_size()) ++tally_["stages reported too late"];
  }

  static void expect_transient(const Error& error) {
    if (error.code != Code::unavailable)
      throw std::runtime_error("a fault gave an error that is not retryable: " + error.message);
  }

  void with_a_fault_perhaps(const std::function<void()>& work) {
    constexpr std::array names{"failed writes", "failed syncs", "failed reads", "full disks"};
    if (!random_.chance(0.3)) return work();
    const auto fault = static_cast<DiskFault>(random_.weighted(std::array{1.0, 1.0, 1.0, 1.0, 2.0}));
    disk_.arm(fault, static_cast<int>(random_.below(fault == DiskFault::failed_sync ? 3 : 30)));
    work();
    const bool struck = !disk_.armed();
    disk_.disarm();
    if (struck && fault != DiskFault::halt) count_fault(names.at(static_cast<std::size_t>(fault)));
    // A halt that did not come during the work comes just after it, when its replies have gone out.
    if (fault == DiskFault::halt || (struck && random_.chance(0.2))) crash();
  }

  void crash() {
    if (ledger_ && !disk_.halted()) audit();
    disk_.halt();
    ledger_.reset();
    const bool power_cut = random_.chance(0.6);
    disk_.restart(power_cut);
    count_fault(power_cut ? "power cuts" : "kills");
  }

  void count_fault(const char* name) {
    ++faults_;
    ++tally_[name];
    ++tally_["faults"];
  }

  void audit() {
    auditor_.reread(*ledger_);
    auditor_.follow(*ledger_);
    if (random_.chance(0.3)) auditor_.check_state(*ledger_);
  }

  void settle() {
    if (!ledger_) start();
    if (!ledger_) throw std::runtime_error("the ledger does not open on a sound disk");
    for (const Sent& sent : sent_) {
      answer(sent, must(ledger_->commit({&sent.change, 1})).outcomes.front());
      auditor_.follow(*ledger_);
    }
    for (const std::int64_t end = ledger_->clock().now_ms() + Millis(25min).count();
         ledger_->clock().now_ms() < end; real_ += 1s) {
      must(ledger_->commit({}));
      auditor_.follow(*ledger_);
    }
    auditor_.check_state(*ledger_);
    auditor_.check_settled(*ledger_);
    tally_["lost runs with paid stages"] += auditor_.runs().lost_with_rewards();
    tally_["deliveries of held rewards"] += auditor_.deliveries();
    for (const auto& [kind, count] : auditor_.logged()) {
      tally_["events: " + v1::RaidEvent::descriptor()->FindFieldByNumber(kind)->name()] += count;
    }
  }

  Random random_;
  FakeDisk disk_;
  Players players_;
  Hosts hosts_;
  Tally& tally_;
  Auditor auditor_;
  std::shared_ptr<const raid::GameRules> game_ = std::make_shared<raid::GameRules>(game_for_players());
  Micros real_{};
  std::vector<Sent> sent_;
  std::set<std::size_t> unanswered_;
  int faults_ = 0;
  std::unique_ptr<Ledger> ledger_;
};

std::int64_t setting(const char* variable, std::int64_t usual) {
  const char* text = std::getenv(variable);
  return text == nullptr ? usual : std::stoll(text);
}

TEST(Simulation, NoFaultLosesOrDoublesAnything) {
  spdlog::set_level(spdlog::level::err);
  Tally tally;
  for (std::int64_t seed = setting("PACKRAID_SEED", 1); tally["faults"] < setting("PACKRAID_FAULTS", 1000);
       ++seed) {
    ASSERT_NO_THROW(Life(seed, tally).live()) << "run it again with PACKRAID_SEED=" << seed;
  }
  for (const auto& [name, count] : tally) fmt::print("{:>10} {}\n", count, name);
  // A run that met no fault of some kind, or no event of some kind, would prove little.
  EXPECT_EQ(tally.size(), 2 + 6 + 3 + v1::RaidEvent::descriptor()->FindOneofByName("kind")->field_count());
  for (const auto& [name, count] : tally) EXPECT_GT(count, 0) << name;
}

}  // namespace
}  // namespace packraid::testing
