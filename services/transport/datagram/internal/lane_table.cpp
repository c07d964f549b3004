#include "services/transport/datagram/internal/lane_table.hpp"

#include <openssl/sha.h>

#include "services/transport/datagram/internal/datagram_metrics.hpp"
#include "services/transport/datagram/internal/server_identity.hpp"
#include "wire/dtls/records.hpp"

namespace packraid::services {
namespace {

constexpr std::size_t max_queued_for_handshakes = 2048;
constexpr std::size_t max_queued_handshake_bytes = std::size_t{1} << 20U;

}  // namespace

class LaneTable::Lane final : public DatagramLane {
 public:
  Lane(LaneTable& table, const Digest& secret, Time deadline)
      : secret_digest(secret),
        expires_at(deadline),
        inbox(table.limits_.max_held_datagrams, table.limits_.max_held_bytes),
        table_(table) {}
  ~Lane() override { table_.forget(*this); }

  bool connected() const override { return is_connected_; }

  std::optional<std::string_view> receive() override {
    if (!is_connected_) return std::nullopt;
    while (const std::optional<Datagram> datagram = reader_.next()) {
      const std::optional<std::string_view> payload = connection_->decrypt(datagram->bytes);
      if (!payload) {
        datagram_metrics().not_authentic.Increment();
      } else if (payload->front() == static_cast<char>(wire::DatagramKind::hello)) {
        answer_hello();
      } else {
        return payload;
      }
    }
    return std::nullopt;
  }

  void send(std::string_view datagram) override {
    if (is_connected_ && !has_lost_address) connection_->send(datagram);
  }

  /// On the thread of handshakes, which then leaves the connection to the lane's.
  void connect(const UdpPath& new_path, std::unique_ptr<wire::DtlsConnection> connection) {
    path = new_path;
    connection_ = std::move(connection);
    answer_hello();
    connection_->send_through([this](std::string_view bytes) { table_.outbox_.send({path, bytes}); });
    is_connected_ = true;
  }

  const Digest secret_digest;
  const Time expires_at;
  DatagramQueue inbox;
  UdpPath path;
  std::atomic<bool> has_lost_address = false;

 private:
  void answer_hello() {
    const auto keepalive = static_cast<char>(wire::DatagramKind::keepalive);
    connection_->send({&keepalive, 1});
  }

  LaneTable& table_;
  std::atomic<bool> is_connected_ = false;
  std::unique_ptr<wire::DtlsConnection> connection_;
  QueueReader reader_{inbox};
};

LaneTable::LaneTable(const DatagramLimits& limits)
    : limits_(limits), handshake_queue_(max_queued_for_handshakes, max_queued_handshake_bytes) {}

LaneTable::Digest LaneTable::digest_of(std::string_view secret) {
  Digest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), digest.data());
  return digest;
}

std::unique_ptr<DatagramLane> LaneTable::open(std::string& secret, Time now) {
  secret = secure_random_bytes(wire::datagram_secret_bytes);
  auto lane = std::make_unique<Lane>(*this, digest_of(secret), now + limits_.secret_lifetime);
  const std::lock_guard lock(mutex_);
  offers_[lane->secret_digest] = lane.get();
  return lane;
}

bool LaneTable::deliver(std::span<const Datagram> datagrams) {
  bool has_queued = false;
  const std::lock_guard lock(mutex_);
  for (const Datagram& datagram : datagrams) {
    if (!route_one(datagram)) continue;
    if (handshake_queue_.push(datagram)) {
      has_queued = true;
    } else {
      datagram_metrics().handshake_queue_full.Increment();
    }
  }
  return has_queued;
}

bool LaneTable::route_one(const Datagram& datagram) {
  const bool is_data = wire::is_data_record(datagram.bytes);
  if (!is_data && !wire::encrypted_handshake_records(datagram.bytes)) {
    datagram_metrics().malformed.Increment();
    return false;
  }
  const auto found = routes_.find(datagram.path.client);
  const Route route = found != routes_.end() ? found->second : Route();
  // With a lane and a handshake at one address, only their keys can tell whose a record is. So both get it.
  if (is_data && route.lane != nullptr) {
    if (!route.lane->inbox.push(datagram)) datagram_metrics().lane_full.Increment();
    return route.is_handshaking;
  }
  if (route.is_handshaking || wire::client_hello_random(datagram.bytes)) return true;
  datagram_metrics().no_lane.Increment();
  return false;
}

void LaneTable::set_handshaking(const UdpAddress& client, bool is_handshaking) {
  const std::lock_guard lock(mutex_);
  Route& route = routes_[client];
  route.is_handshaking = is_handshaking;
  if (route.lane == nullptr && !is_handshaking) routes_.erase(client);
}

bool LaneTable::connect(std::string_view secret, const UdpPath& path,
                        std::unique_ptr<wire::DtlsConnection> connection, Time now) {
  const Digest digest = digest_of(secret);
  const std::lock_guard lock(mutex_);
  const auto offer = offers_.extract(digest);
  if (!offer || now > offer.mapped()->expires_at) return false;
  if (Lane* earlier = std::exchange(routes_[path.client].lane, offer.mapped())) {
    earlier->has_lost_address = true;
  } else {
    ++connected_lanes_;
  }
  offer.mapped()->connect(path, std::move(connection));
  return true;
}

void LaneTable::forget(const Lane& lane) {
  const std::lock_guard lock(mutex_);
  offers_.erase(lane.secret_digest);
  const auto found = routes_.find(lane.path.client);
  if (found == routes_.end() || found->second.lane != &lane) return;
  --connected_lanes_;
  found->second.lane = nullptr;
  if (!found->second.is_handshaking) routes_.erase(found);
}

}  // namespace packraid::services
