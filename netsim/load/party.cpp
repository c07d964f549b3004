#include "netsim/load/party.hpp"

#include <algorithm>

#include "client/grpc/connect.hpp"
#include "netsim/bots/skills/random_choices.hpp"

namespace packraid::netsim {
namespace {

using LongTicks = std::chrono::duration<std::int64_t, Ticks::period>;

/// Frames are a tick or two apart, and each look costs a system call.
constexpr Millis rest_after_frame{20};
constexpr Millis longest_frame_gap{100};
/// Frames jitter, so a shorter count says little about a rate.
constexpr std::chrono::seconds shortest_tick_count{3};

}  // namespace

LoadParty::LoadParty(const LoadTarget& target, const v1::CreateSessionReply& session, int peers, int batch,
                     wire::Lane lane, Random random)
    : batch_(batch) {
  const std::string& address = session.address().empty() ? target.address : session.address();
  const client::JoinOptions join{.ticket = session.ticket(),
                                 .content_hash = session.content_hash(),
                                 .rejoin_for = Millis::zero(),
                                 .datagrams = lane == wire::Lane::datagram};
  for (int i = 0; i < peers; ++i) {
    const Micros phase = random_phase(random, Ticks(batch));
    bots_.push_back(
        {client::Peer(client::connect(address, target.channel), join), Skirmisher(random.fork()), phase});
  }
}

void LoadParty::poll(Micros now, SessionTally& tally) {
  if (polled_at_ && !ending_) {
    const double seconds = to_seconds(now - *polled_at_);
    tally.session_seconds += seconds;
    tally.peer_seconds += seconds * bots_.size();
  }
  for (Bot& bot : bots_) {
    if (now >= bot.next_look && bot.peer.state() != client::PeerState::ended) receive(bot, now, tally);
    if (!ending_ && bot.peer.state() == client::PeerState::playing) send_inputs(bot, now);
  }
  if (!counted_from_ && is_playing()) counted_from_ = latest_;
  if (counted_from_) polled_at_ = now;
}

void LoadParty::receive(Bot& bot, Micros now, SessionTally& tally) {
  const std::vector<client::Update> updates = bot.peer.poll();
  if (ending_) return;
  if (const auto& ending = bot.peer.ending()) ++tally.mishaps["lost a stream: " + ending->message];
  if (updates.empty()) return;
  bot.next_look = now + rest_after_frame;
  for (const client::Update& update : updates) {
    bot.unconfirmed.confirm(update.last_input, update.received_at, [&](InputLatency latency) {
      tally.input_to_frame.add(latency.took);
      ++tally.inputs;
    });
    for (const v1::Answer& answer : update.answers)
      ++tally.mishaps["had an input refused: " + answer.message()];
    // The stream may repeat a tick that the lane has shown, to bring its news.
    const bool is_new = std::exchange(bot.newest_tick, update.snapshot.tick) != update.snapshot.tick;
    if (counted_from_ && is_new) tally.frames.add(update.lane);
  }
  if (&bot == &bots_.front()) observe(bot, updates, tally);
}

/// All bots see the same fight, so one of them reports on it.
void LoadParty::observe(const Bot& bot, std::span<const client::Update> updates, SessionTally& tally) {
  const wire::View& view = bot.peer.view();
  const Ticks before = std::exchange(latest_, {view.tick, updates.back().received_at}).tick;
  const std::size_t alive = count_enemies(view, updates.back());
  if (!counted_from_) return;
  tally.ticks += (view.tick - before).count();
  for (const client::Update& update : updates) tally.activity.count(update.cues);
  tally.activity.enemy_metres += enemies_.advance(view.enemies);
  tally.activity.player_metres += players_.advance(view.players);
  tally.fewest_enemies = std::min(tally.fewest_enemies, alive);
}

/// A frame does not say what kind of thing an entity is that it had no room to describe.
std::size_t LoadParty::count_enemies(const wire::View& view, const client::Update& update) {
  const auto is_missing = [](const wire::DeferredEntity& entity) { return !entity.as_of; };
  if (std::ranges::none_of(update.deferred, is_missing)) {
    known_enemies_.resize(view.enemies.size());
    std::ranges::transform(view.enemies, known_enemies_.begin(), &pack::Enemy::id);
  }
  return view.enemies.size() +
         std::ranges::count_if(update.deferred, [&](const wire::DeferredEntity& entity) {
           return is_missing(entity) && std::ranges::binary_search(known_enemies_, EntityId{entity.id});
         });
}

void LoadParty::send_inputs(Bot& bot, Micros now) const {
  const wire::View& view = bot.peer.view();
  const session::Player* self = view.player(bot.peer.seat());
  if (self == nullptr) return;
  if (!bot.began) bot.began = now + bot.phase;
  while (true) {
    // Delay counts from when an input was due, so that batching and a late generator both show in it.
    const Micros due = *bot.began + std::chrono::floor<Micros>(LongTicks(bot.inputs_made));
    if (due > now) return;
    if (!bot.unconfirmed.is_full()) {  // One that is not sent counts as undelivered.
      const session::Input input = bot.mind.next_input(*self, view.enemies, view.tick);
      bot.unconfirmed.add(bot.peer.queue(input), due, input);
    }
    if (++bot.inputs_made % batch_ == 0) bot.peer.flush();
  }
}

void LoadParty::end() {
  if (std::exchange(ending_, true)) return;
  const auto owner = std::ranges::find_if(bots_, [](const Bot& bot) {
    return bot.peer.state() == client::PeerState::playing && bot.peer.seat() == bot.peer.owner();
  });
  if (owner != bots_.end()) {
    owner->peer.end();
    return;
  }
  for (Bot& bot : bots_) bot.peer.leave();
}

bool LoadParty::is_playing() const {
  return std::ranges::all_of(bots_, [](const Bot& bot) {
    return bot.peer.state() == client::PeerState::playing && bot.peer.view().phase == session::Phase::playing;
  });
}

bool LoadParty::is_over() const {
  return std::ranges::all_of(bots_,
                             [](const Bot& bot) { return bot.peer.state() == client::PeerState::ended; });
}

std::optional<double> LoadParty::tick_rate(Micros now) const {
  if (!counted_from_ || ending_ || now - counted_from_->at < shortest_tick_count) return std::nullopt;
  // A session whose frames have stopped is counted up to now, and not up to its last one.
  const Micros until = std::max<Micros>(latest_.at, now - longest_frame_gap);
  return (latest_.tick - counted_from_->tick).count() / to_seconds(until - counted_from_->at);
}

}  // namespace packraid::netsim
