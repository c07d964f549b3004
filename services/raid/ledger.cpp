#include "services/raid/ledger.hpp"

#include <openssl/sha.h>
#include <spdlog/spdlog.h>

#include <array>
#include <limits>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

// These keep each transaction short, so that a backlog of one kind of work does not hold up the others.
constexpr int most_steps_in_commit = 256;
constexpr int most_forgotten_in_commit = 2048;
constexpr int most_events_in_page = 64;
constexpr std::size_t most_argument_bytes = std::size_t{32} * 1024;
constexpr std::size_t most_kept_argument_bytes = 256;

Status check_form(const Change& change) {
  if (change.request_id) TRY(check_id("request_id", *change.request_id));
  TRY(check_id("hideout_id", change.hideout_id));
  if (change.arguments.size() <= most_argument_bytes) return {};
  return fail(Code::resource_exhausted, "REQUEST_TOO_LARGE",
              "the request has about {} bytes; the limit is {}", change.arguments.size(),
              most_argument_bytes);
}

/// Long arguments are kept as their digest, or one player's refused requests could fill the disk.
std::string as_kept(const std::string& arguments) {
  if (arguments.size() <= most_kept_argument_bytes) return arguments;
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(arguments.data()), arguments.size(), digest.data());
  return {digest.begin(), digest.end()};
}

Result<std::string> carry_out_in_turn(Books& books, const Change& change) {
  books.catch_up(change.hideout_id, std::numeric_limits<int>::max());
  return change.carry_out(books);
}

Result<std::string> carry_out_once(Books& books, const Change& change) {
  TRY(check_form(change));
  if (!change.request_id) return carry_out_in_turn(books, change);
  // No id holds a line end.
  const std::string id = (change.id_scope.empty() ? "" : change.id_scope + '\n') + *change.request_id;
  if (std::optional<persistence::RequestRow> first = books.tables().request(id)) {
    if (first->arguments == as_kept(change.arguments)) return std::move(first->outcome);
    return fail(Code::invalid_argument, "REQUEST_ID_REUSED",
                "request_id {} was already used for a different request", in_quotes(*change.request_id));
  }
  // A refusal is kept too, or a delayed copy of the request could succeed after its sender was told no.
  persistence::RequestRow row{as_kept(change.arguments), carry_out_in_turn(books, change)};
  books.tables().add_request(id, books.now(), row);
  return std::move(row.outcome);
}

}  // namespace

Ledger::Ledger(std::unique_ptr<persistence::Store> store, std::shared_ptr<const raid::Game> game,
               LedgerSettings settings, const persistence::Head& head)
    : store_(std::move(store)),
      game_(std::move(game)),
      settings_(std::move(settings)),
      clock_(head.clock, settings_.time_scale, settings_.real_time()),
      head_(head) {}

Result<std::unique_ptr<Ledger>> Ledger::open(std::unique_ptr<persistence::Store> store,
                                             std::shared_ptr<const raid::Game> game,
                                             LedgerSettings settings) {
  persistence::Head head;
  TRY(store->read([&](persistence::Tables& tables) { head = tables.head(); }));
  std::unique_ptr<Ledger> ledger(new Ledger(std::move(store), std::move(game), std::move(settings), head));
  // A killed server may have left a commit that is written but not synced. This one syncs it before it is
  // shown.
  TRY(ledger->commit({}));
  return ledger;
}

Ledger::~Ledger() {
  const Status stored = store_->write([&](persistence::Tables& tables) {
    persistence::Head head = tables.head();
    head.clock = now();
    tables.put_head(head);
  });
  if (!stored)
    spdlog::warn("the raid clock will skip a moment at the next start: {}", stored.error().message);
}

Result<Commit> Ledger::commit(std::span<const Change> changes) {
  Commit done;
  persistence::Head head;
  std::optional<Millis> next_deadline;
  TRY(store_->write([&](persistence::Tables& tables) {
    Books books(tables, *game_, now(), clock_.scale(), settings_.seeds);
    if (books.head().epoch == 0) books.head().epoch = 1 + static_cast<std::int64_t>(settings_.seeds() >> 16U);
    for (const Change& change : changes) done.outcomes.push_back(carry_out_once(books, change));
    books.catch_up({}, most_steps_in_commit);
    forget_old(books);

    books.head().clock = clock_.limit_after(books.now());
    tables.put_head(head = books.head());
    next_deadline = tables.earliest_deadline();
    done.news = books.news();
    done.deadlines = books.deadlines_met();
  }));
  head_ = head;
  next_deadline_ = next_deadline;
  committed_at_ = settings_.real_time();
  clock_.limit_stored(head.clock, committed_at_);
  return done;
}

void Ledger::forget_old(Books& books) const {
  const Retention& keep = settings_.retention;
  const auto ago = [&](Millis age) { return books.now() - books.on_the_clock(age); };
  books.tables().forget_requests(ago(keep.request_age), keep.most_requests, most_forgotten_in_commit);
  const std::int64_t last =
      books.tables().forget_events(ago(keep.event_age), keep.most_events, most_forgotten_in_commit);
  if (last > 0) books.head().forgotten_through = last;
}

Micros Ledger::until_due() const {
  const Micros real = settings_.real_time();
  const Micros until_clock_stored = std::max(Micros::zero(), committed_at_ + clock_.lead() / 2 - real);
  return next_deadline_ ? clock_.until(*next_deadline_, real, until_clock_stored) : until_clock_stored;
}

Status Ledger::read(const std::function<void(const Books&)>& work) {
  return store_->read([&](persistence::Tables& tables) {
    work(Books(tables, *game_, now(), clock_.scale(), settings_.seeds));
  });
}

v1::GetClockReply Ledger::clock() const {
  const Millis time = now();
  v1::GetClockReply reply;
  reply.set_now_ms(time.count());
  reply.set_time_scale(clock_.scale());
  reply.set_minute_of_day(raid::minute_of_day(game_->calendar, time));
  reply.set_daytime(raid::is_daytime(game_->calendar, time));
  return reply;
}

Result<persistence::EventPage> Ledger::events(const persistence::EventFilter& filter, std::int64_t after) {
  if (after < head_.forgotten_through) {
    return fail(Code::out_of_range, "CURSOR_TOO_OLD",
                "events after cursor {} are no longer kept; read the state again, and watch from its cursor",
                to_string(Cursor{head_.epoch, after}));
  }
  persistence::EventPage page;
  TRY(store_->read(
      [&](persistence::Tables& tables) { page = tables.events(filter, after, most_events_in_page); }));
  // Cursors are not stored, since a restore changes them. Serialized messages merge when joined.
  v1::RaidEvent stamp;
  for (persistence::EventRow& event : page.events) {
    stamp.set_cursor(to_string(Cursor{head_.epoch, event.number}));
    stamp.AppendToString(&event.record);
  }
  return page;
}

}  // namespace packraid::services
