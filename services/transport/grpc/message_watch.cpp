#include "services/transport/grpc/message_watch.hpp"

#include <utility>
#include <vector>

#include "services/common/metrics.hpp"
#include "services/transport/connections/inflate.hpp"
#include "sim/core/fail.hpp"

namespace packraid::services {
namespace {

/// Longer than the gap between a player's inputs, so that a game costs few system calls here.
constexpr std::chrono::milliseconds long_wait{40};
/// A thread that reads flat out uses more than this between two calls of `check`.
constexpr std::chrono::milliseconds cpu_time_between_checks{15};
constexpr std::chrono::milliseconds max_time_between_checks{250};
/// For the headers of a connection's other calls, and for the 1 MiB that gRPC lets a client have under way.
constexpr std::int64_t slack_bytes = std::int64_t{2} << 20U;
constexpr int max_long_waits_without_token = 64;

void refuse_call(Stream& call, const Error& error) {
  refusals(error.reason).Increment();
  call.finish(error);
}

}  // namespace

MessageWatch::Handle MessageWatch::add(std::shared_ptr<Stream> call,
                                       std::shared_ptr<TcpConnection> connection, bool has_token, Time now) {
  const std::lock_guard lock(mutex_);
  Usage& usage = usage_[connection.get()];
  ++usage.readers;
  if (has_token) ++usage.readers_with_token;
  return readers_.insert(readers_.end(), {std::move(call), std::move(connection), &usage, has_token, now});
}

void MessageWatch::got_message(Handle reader, std::size_t bytes, Time now) {
  const std::lock_guard lock(mutex_);
  reader->usage->delivered_bytes += static_cast<std::int64_t>(bytes);
  reader->since = now;
  reader->undelivered_at_first.reset();
  readers_.splice(readers_.end(), readers_, reader);
}

void MessageWatch::remove(Handle reader) {
  const std::lock_guard lock(mutex_);
  if (reader->has_token) --reader->usage->readers_with_token;
  if (--reader->usage->readers == 0) usage_.erase(reader->connection.get());
  readers_.erase(reader);
}

void MessageWatch::check(Time now, std::chrono::nanoseconds cpu_time) {
  const std::lock_guard lock(mutex_);
  if (cpu_time - cpu_time_at_check_ < cpu_time_between_checks && now - checked_at_ < max_time_between_checks)
    return;
  checked_at_ = now;
  cpu_time_at_check_ = cpu_time;
  std::vector<Reader*> without_token;
  for (Reader& reader : readers_) {
    if (now - reader.since < long_wait) break;
    if (reader.connection->was_cut_off()) continue;
    if (const auto received = reader.connection->bytes_received()) check_size(reader, *received);
    if (!reader.has_token && !reader.refused) without_token.push_back(&reader);
  }
  // Each may hold part of a message, and anyone can open them.
  for (std::size_t i = 0; i + max_long_waits_without_token < without_token.size(); ++i) {
    without_token[i]->refused = true;
    refuse_call(*without_token[i]->call,
                fail("TOO_MANY_STREAMS", "too many calls with no token are waiting for a message"));
  }
}

void MessageWatch::check_size(Reader& reader, std::int64_t received_bytes) const {
  const std::int64_t undelivered = received_bytes - reader.usage->delivered_bytes;
  if (!reader.undelivered_at_first) reader.undelivered_at_first = undelivered;
  const std::int64_t lawful = (reader.has_token ? 2 : 1) * slack_bytes +
                              std::int64_t{max_message_bytes_} * reader.usage->readers_with_token;
  if (undelivered - *reader.undelivered_at_first <= lawful) return;

  reader.undelivered_at_first = undelivered;
  if (!std::exchange(reader.refused, true))
    return refuse_call(*reader.call, message_too_large(max_message_bytes_));
  reader.connection->cut_off();  // The refusal is stuck behind replies that the client does not read.
  report_cut_off(reader.connection->network(), "max-message-bytes");
}

}  // namespace packraid::services
