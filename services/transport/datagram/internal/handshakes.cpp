#include "services/transport/datagram/internal/handshakes.hpp"

#include <openssl/hmac.h>

#include "services/transport/datagram/internal/datagram_metrics.hpp"
#include "services/transport/datagram/internal/server_identity.hpp"
#include "wire/dtls/records.hpp"

namespace packraid::services {
namespace {

using DtlsState = wire::DtlsConnection::State;

constexpr std::size_t cookie_bytes = 16;
/// A cookie is good in the period in which it was made, and in the next.
constexpr std::chrono::seconds cookie_period{15};
constexpr std::chrono::seconds handshake_burst{1};
/// Most handshakes are over by then, so one that is not makes way when all places are taken.
constexpr std::chrono::seconds min_time_for_a_handshake{1};
/// Enough for every flight to be repeated until the timeout. OpenSSL keeps 17 KB for each encrypted record
/// that comes before its key.
constexpr int max_datagrams_in_a_handshake = 64;
constexpr int max_encrypted_records_in_a_handshake = 16;

}  // namespace

Handshakes::Handshakes(wire::DtlsContext context, LaneTable& lanes, Outbox& outbox,
                       const DatagramLimits& limits)
    : context_(std::move(context)),
      lanes_(lanes),
      outbox_(outbox),
      limits_(limits),
      cookie_key_(secure_random_bytes(32)),
      rate_(limits.max_handshakes_a_second, handshake_burst) {}

void Handshakes::take(const Datagram& datagram, Time now) {
  const auto found = pending_.find(datagram.path.client);
  const std::optional<std::string_view> random = wire::client_hello_random(datagram.bytes);
  if (random && (found == pending_.end() || found->second.client_random != *random)) {
    take_client_hello(datagram, *random, now);
  } else if (found == pending_.end()) {
    datagram_metrics().no_lane.Increment();
  } else if (wire::is_data_record(datagram.bytes)) {
    take_secret(found->second, datagram.bytes, now);
  } else {
    advance(found->second, datagram.bytes);
  }
}

void Handshakes::check_timers(Time now) {
  for (auto next = pending_.begin(); next != pending_.end();) {
    Handshake& handshake = next++->second;
    if (now - handshake.began_at > limits_.handshake_timeout) {
      end(handshake.path.client, datagram_metrics().timed_out);
    } else {
      advance(handshake, {});
    }
  }
  std::erase_if(networks_, [now](const auto& entry) {
    return entry.second.pending == 0 && entry.second.rate.rested(now);
  });
}

std::string Handshakes::cookie_for(const UdpAddress& client, std::string_view client_random, Time now) const {
  std::string text = std::to_string(now.time_since_epoch() / cookie_period);
  text.append(client.bytes()).append(client_random);
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  if (HMAC(EVP_sha256(), cookie_key_.data(), static_cast<int>(cookie_key_.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(),
           nullptr) == nullptr)
    return {};
  return {digest.begin(), digest.begin() + cookie_bytes};
}

void Handshakes::take_client_hello(const Datagram& datagram, std::string_view client_random, Time now) {
  const UdpPath path = datagram.path;
  const std::string cookie = cookie_for(path.client, client_random, now);
  const std::string older_cookie = cookie_for(path.client, client_random, now - cookie_period);
  if (!listener_) listener_ = wire::DtlsConnection::server(context_);
  if (!listener_ || cookie.empty() || older_cookie.empty()) return;
  std::size_t bytes_owed = datagram.bytes.size();
  listener_->send_through([&](std::string_view answer) {
    if (answer.size() <= std::exchange(bytes_owed, 0)) outbox_.send({path, answer});
  });
  if (!listener_->check_cookie(datagram.bytes, cookie, older_cookie)) return;

  // It holds this ClientHello now, so it cannot listen again even if the client is refused.
  std::unique_ptr<wire::DtlsConnection> connection = std::move(listener_);
  if (!admit(path.client, now)) return datagram_metrics().refused.Increment();
  connection->send_through([this, path](std::string_view bytes) { outbox_.send({path, bytes}); });
  lanes_.set_handshaking(path.client, true);
  advance(pending_[path.client] = {path, std::string(client_random), now, std::move(connection)}, {});
}

bool Handshakes::admit(const UdpAddress& client, Time now) {
  if (pending_.contains(client)) end(client, datagram_metrics().failed);  // Its client has started again.
  const auto known = networks_.find(client.network());
  if (known != networks_.end() && (known->second.pending >= limits_.max_handshakes_per_address ||
                                   known->second.rate.next_allowed(now) > now))
    return false;
  if (std::ssize(pending_) >= limits_.max_handshakes) {
    const auto oldest =
        std::ranges::min_element(pending_, {}, [](const auto& entry) { return entry.second.began_at; });
    if (now - oldest->second.began_at < min_time_for_a_handshake) return false;
    end(oldest->first, datagram_metrics().timed_out);
  }
  if (!rate_.take(now)) return false;
  const NetworkUse unused{Rate(limits_.max_handshakes_a_second_per_address, handshake_burst)};
  NetworkUse& use = networks_.try_emplace(client.network(), unused).first->second;
  use.rate.take(now);
  ++use.pending;
  return true;
}

void Handshakes::advance(Handshake& handshake, std::string_view datagram) {
  if (!datagram.empty()) ++handshake.datagrams;
  handshake.encrypted_records += wire::encrypted_handshake_records(datagram).value_or(0);
  const bool is_within_limits = handshake.datagrams <= max_datagrams_in_a_handshake &&
                                handshake.encrypted_records <= max_encrypted_records_in_a_handshake;
  if (is_within_limits) handshake.connection->handshake(datagram);
  if (!is_within_limits || handshake.connection->state() == DtlsState::failed)
    end(handshake.path.client, datagram_metrics().failed);
}

void Handshakes::take_secret(Handshake& handshake, std::string_view datagram, Time now) {
  const std::optional<std::string_view> payload = handshake.connection->decrypt(datagram);
  if (!payload) return;  // It may be for a lane at the same address.
  const bool is_connected =
      payload->front() == static_cast<char>(wire::DatagramKind::hello) &&
      lanes_.connect(payload->substr(1), handshake.path, std::move(handshake.connection), now);
  end(handshake.path.client, is_connected ? datagram_metrics().connected : datagram_metrics().bad_secret);
}

void Handshakes::end(UdpAddress client, prometheus::Counter& outcome) {
  outcome.Increment();
  --networks_.at(client.network()).pending;
  lanes_.set_handshaking(client, false);
  pending_.erase(client);
}

}  // namespace packraid::services
