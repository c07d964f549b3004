#include "console/server/bots.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <map>
#include <set>
#include <thread>

#include "client/core/peer.hpp"
#include "console/server/companion.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::console {
namespace {

using Clock = std::chrono::steady_clock;
using client::PeerState;

constexpr std::size_t max_bots = 24;
constexpr Ticks max_time_alone = std::chrono::minutes(15);

/// Well over the time that READY takes to come back in a frame.
constexpr Ticks ready_repeat_interval = std::chrono::seconds(1);

struct Bot {
  Bot(const std::shared_ptr<client::Channel>& channel, const BotOrder& order, int number)
      : peer(channel, {.ticket = order.ticket,
                       .content_hash = order.content_hash,
                       .name = fmt::format("Bot {}", number)}),
        mind(order.rules, order.plan, number) {}

  void poll() {
    const std::vector<client::Update> updates = peer.poll();
    if (peer.state() != PeerState::playing) return mind.forget_inputs();
    if (!updates.empty()) mind.see(peer.view(), peer.seat(), updates.back().last_input);
  }

  void send(const session::Input& input) { mind.note_sent(peer.send(input), input); }

  void play(Seats people) {
    const auto& members = peer.party().members();
    const auto self = std::ranges::find(members, peer.seat().value, &v1::Party::Member::seat);
    if (self == members.end()) return peer.flush();
    send(mind.decide(peer.view(), peer.goals(), *self, people));

    // A reset and a lost connection both take readiness back.
    const bool is_awaited =
        peer.party().ready_up() && peer.view().phase == session::Phase::waiting && !self->ready();
    if (!is_awaited) awaited_for = {};
    if (is_awaited && awaited_for++ % ready_repeat_interval == Ticks{}) peer.set_ready(true);
  }

  client::Peer peer;
  Companion mind;
  Ticks awaited_for{};
};

/// The bots of one session.
class Party {
 public:
  void add(const std::shared_ptr<client::Channel>& channel, const BotOrder& order) {
    // A person who leaves before the bots have their seats has been there all the same.
    had_people_ |= order.seated > bots_.size();
    leaving_ = false;
    for (std::size_t i = 0; i < order.count; ++i) bots_.emplace_back(channel, order, ++last_number_);
  }

  /// Plays one tick, and returns how many bots have gone in it.
  std::size_t play(bool removed) {
    for (Bot& bot : bots_) bot.poll();
    const std::size_t gone = bots_.remove_if([](const Bot& bot) {
      if (bot.peer.state() == PeerState::ended)
        spdlog::debug("a bot is gone: {}", bot.peer.ending()->message);
      return bot.peer.state() == PeerState::ended;
    });
    // Until each has its seat, they cannot tell one another from people.
    const auto seated = [](const Bot& bot) { return bot.peer.state() == PeerState::playing; };
    if (bots_.empty() || leaving_ || !std::ranges::all_of(bots_, seated)) return gone;

    const Seats people = find_people();
    const Seats present = people & find_connected();
    leaving_ = removed || is_done(people);
    for (Bot& bot : bots_) {
      if (leaving_) {
        bot.peer.leave();
      } else if (had_people_ && present.none()) {
        bot.send({});  // Or they would win an encounter for a person who has walked away.
      } else {
        bot.play(present);
      }
    }
    return gone;
  }

  bool empty() const { return bots_.empty(); }

 private:
  const wire::View& view() const { return bots_.front().peer.view(); }

  Seats find_people() const {
    Seats people;
    for (const session::Player& player : view().players) people.set(player.seat.value);
    for (const Bot& bot : bots_) people.reset(bot.peer.seat().value);
    return people;
  }

  Seats find_connected() const {
    Seats connected;
    for (const session::Player& player : view().players) connected.set(player.seat.value, player.connected);
    return connected;
  }

  bool is_done(Seats people) {
    had_people_ |= people.any();
    if (people.any()) return false;
    return had_people_ || bots_.front().peer.results() || ++alone_for_ > max_time_alone;
  }

  std::list<Bot> bots_;
  int last_number_ = 0;
  bool had_people_ = false;
  bool leaving_ = false;
  Ticks alone_for_{};
};

class RunningBots final : public Bots {
 public:
  explicit RunningBots(Connect connect) : connect_(std::move(connect)) {}

  Status add(BotOrder order) override {
    const std::lock_guard lock(mutex_);
    const auto known = accounts_.find(order.ticket);
    if (known != accounts_.end() && known->second.request_ids.contains(order.request_id)) return {};
    TRY(check_room(order));

    Account& account = accounts_[order.ticket];
    account.count += order.count;
    account.removed = false;
    if (!order.request_id.empty()) account.request_ids.insert(order.request_id);
    orders_.push_back(std::move(order));
    wanted_.notify_one();
    return {};
  }

  void remove(const std::string& ticket) override {
    const std::lock_guard lock(mutex_);
    if (const auto found = accounts_.find(ticket); found != accounts_.end()) found->second.removed = true;
  }

  std::size_t count(const std::string& ticket) const override {
    const std::lock_guard lock(mutex_);
    const auto found = accounts_.find(ticket);
    return found == accounts_.end() ? 0 : found->second.count;
  }

 private:
  /// What callers have asked for one session. It lasts as long as the session has bots.
  struct Account {
    std::size_t count = 0;  ///< Playing or ordered.
    std::set<std::string> request_ids;
    bool removed = false;
  };

  Status check_room(const BotOrder& order) const {
    const std::size_t free_seats = order.rules.seats - order.seated;
    if (order.count > free_seats) {
      return fail("SESSION_FULL", "{} bots were asked for, and {} seats are free", order.count, free_seats);
    }
    std::size_t playing = 0;
    for (const auto& [ticket, account] : accounts_) playing += account.count;
    if (playing + order.count > max_bots) {
      return fail("TOO_MANY_BOTS",
                  "{} bots are playing, and the limit is {}: stop some in the console's Watch tab", playing,
                  max_bots);
    }
    return {};
  }

  void run(const std::stop_token& stop) {
    std::shared_ptr<client::Channel> channel;
    std::map<std::string, Party> parties;
    for (Clock::time_point due; !stop.stop_requested(); std::this_thread::sleep_until(due)) {
      for (const BotOrder& order : take_orders(stop)) {
        if (!channel) channel = connect_();
        parties[order.ticket].add(channel, order);
      }
      for (auto& [ticket, party] : parties) count_out(ticket, party.play(is_removed(ticket)));
      std::erase_if(parties, [](const auto& entry) { return entry.second.empty(); });
      due = std::max(due + std::chrono::ceil<Micros>(Ticks(1)), Clock::now());
    }
  }

  /// Sleeps for as long as there are no bots.
  std::vector<BotOrder> take_orders(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    wanted_.wait(lock, stop, [this] { return !accounts_.empty(); });
    return std::exchange(orders_, {});
  }

  bool is_removed(const std::string& ticket) const {
    const std::lock_guard lock(mutex_);
    return accounts_.at(ticket).removed;
  }

  void count_out(const std::string& ticket, std::size_t gone) {
    const std::lock_guard lock(mutex_);
    Account& account = accounts_.at(ticket);
    account.count -= gone;
    if (account.count == 0) accounts_.erase(ticket);
  }

  const Connect connect_;
  mutable std::mutex mutex_;
  std::condition_variable_any wanted_;
  std::vector<BotOrder> orders_;
  std::map<std::string, Account> accounts_;  ///< By ticket.
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace

std::shared_ptr<Bots> Bots::start(Connect connect) {
  return std::make_shared<RunningBots>(std::move(connect));
}

}  // namespace packraid::console
