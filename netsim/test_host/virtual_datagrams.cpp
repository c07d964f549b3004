#include "netsim/test_host/virtual_datagrams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <stdexcept>
#include <vector>

#include "netsim/link/datagram_queue.hpp"
#include "packraid/v1/session.pb.h"
#include "wire/frames/datagram.hpp"

namespace packraid::netsim {
namespace {

constexpr std::chrono::seconds offer_lifetime{10};
constexpr Millis handshake_retry{250};
constexpr std::size_t max_unread_at_server = 64;
constexpr std::size_t max_unread_at_client = 256;

/// One round trip of connecting, with about the bytes that it has each way.
struct Flight {
  std::size_t up_bytes;
  std::size_t down_bytes;
};
/// The cookie, the certificate, the keys, and the hello with the secret.
constexpr std::array<Flight, 4> flights{
    {{110, 25}, {140, 650}, {110, 40}, {1 + wire::datagram_secret_bytes, 1}}};
/// A record's first byte is the number of its flight, or this. It stands in for DTLS's header.
constexpr char data_record = flights.size();

std::size_t flight_of(std::string_view record) { return static_cast<unsigned char>(record.front()); }

std::string record_of(std::string_view datagram) {
  if (datagram.size() > wire::max_datagram_payload)
    throw std::length_error(fmt::format("a datagram of {} bytes does not fit the lane", datagram.size()));
  return data_record + std::string(datagram);
}

/// What has arrived and has not been read.
class Unread {
 public:
  explicit Unread(std::size_t limit) : limit_(limit) {}

  void add(std::string datagram) {
    if (waiting_.size() < limit_) waiting_.push_back(std::move(datagram));
  }

  std::optional<std::string_view> take() {
    if (waiting_.empty()) return std::nullopt;
    taken_ = std::move(waiting_.front());
    waiting_.pop_front();
    return taken_;
  }

 private:
  std::size_t limit_;
  std::deque<std::string> waiting_;
  std::string taken_;
};

struct Association;

struct LaneState {
  Micros offered_at;
  std::shared_ptr<Association> association;  ///< Once a client has shown the secret.
  Unread unread{max_unread_at_server};
};

/// One client socket, and what is on its way to and from it.
struct Association {
  Association(Path& over, std::weak_ptr<LaneState> offered, Micros now)
      : path(&over),
        address(over.address(now)),
        lane(std::move(offered)),
        up(over, Direction::up, wire::dtls_overhead_bytes - 1),
        down(over, Direction::down, wire::dtls_overhead_bytes - 1) {}

  /// DTLS 1.2 knows a client by its address, so nothing is understood once that has changed.
  void send(DatagramQueue& queue, std::string_view record, Micros now) const {
    address == path->address(now) ? queue.push(record, now) : path->count_blocked();
  }

  Path* path;
  int address;
  std::weak_ptr<LaneState> lane;
  DatagramQueue up;
  DatagramQueue down;
  Unread at_server{max_unread_at_server};
  Unread at_client{max_unread_at_client};
  std::vector<std::string> unflushed;
};

class VirtualLane final : public services::DatagramLane {
 public:
  explicit VirtualLane(std::shared_ptr<LaneState> state) : state_(std::move(state)) {}

  bool connected() const override { return state_->association != nullptr; }
  std::optional<std::string_view> receive() override { return state_->unread.take(); }
  void send(std::string_view datagram) override {
    if (connected()) state_->association->unflushed.push_back(record_of(datagram));
  }

 private:
  std::shared_ptr<LaneState> state_;
};

class VirtualSocket final : public client::DatagramSocket {
 public:
  VirtualSocket(std::shared_ptr<Association> association, const Micros& now)
      : association_(std::move(association)), now_(now) {
    send_flight();
  }

  bool connected() const override { return flight_ == flights.size(); }

  void send(std::string_view datagram) override {
    if (connected()) association_->send(association_->up, record_of(datagram), now_);
  }

  std::optional<std::string_view> receive() override {
    while (const std::optional<std::string_view> record = association_->at_client.take()) {
      const std::size_t flight = flight_of(*record);
      if (flight == flights.size()) {
        flight_ = flights.size();
        return record->substr(1);
      }
      if (flight != flight_) continue;
      if (++flight_ < flights.size()) send_flight();
    }
    if (!connected() && now_ - sent_at_ >= handshake_retry) send_flight();
    return std::nullopt;
  }

 private:
  void send_flight() {
    sent_at_ = now_;
    association_->send(association_->up, std::string(flights.at(flight_).up_bytes, flight_), now_);
  }

  std::shared_ptr<Association> association_;
  const Micros& now_;
  std::size_t flight_ = 0;
  Micros sent_at_{};
};

class VirtualPort final : public VirtualDatagrams {
 public:
  explicit VirtualPort(const Micros& now) : now_(now) {}

  std::unique_ptr<services::DatagramLane> open_lane(v1::DatagramOffer& offer) override {
    std::erase_if(offers_, [](const auto& entry) { return entry.second.expired(); });
    offer.set_secret(fmt::format("{:0{}}", ++offers_made_, wire::datagram_secret_bytes));
    offer.set_port(1);
    auto state = std::make_shared<LaneState>(LaneState{now_});
    offers_[offer.secret()] = state;
    return std::make_unique<VirtualLane>(std::move(state));
  }

  void receive() override {
    for (const std::shared_ptr<Association>& association : associations_) {
      while (const std::optional<std::string_view> record = association->at_server.take())
        take(association, *record);
    }
  }

  void flush() override {
    for (const std::shared_ptr<Association>& association : associations_) {
      for (const std::string& record : std::exchange(association->unflushed, {}))
        association->send(association->down, record, now_);
    }
  }

  std::unique_ptr<client::DatagramSocket> connect(Path& path, const v1::DatagramOffer& offer) override {
    associations_.push_back(std::make_shared<Association>(path, offers_[offer.secret()], now_));
    return std::make_unique<VirtualSocket>(associations_.back(), now_);
  }

  Micros carry() override {
    Micros next = Micros::max();
    for (const std::shared_ptr<Association>& one : associations_) {
      while (std::optional<std::string> record = one->up.pop(now_)) one->at_server.add(*std::move(record));
      while (std::optional<std::string> record = one->down.pop(now_)) one->at_client.add(*std::move(record));
      next = std::min({next, one->up.next_due().value_or(next), one->down.next_due().value_or(next)});
    }
    std::erase_if(associations_, [](const auto& one) { return one.use_count() == 1; });
    return next;
  }

 private:
  void take(const std::shared_ptr<Association>& association, std::string_view record) const {
    const std::shared_ptr<LaneState> lane = association->lane.lock();
    const std::size_t flight = flight_of(record);
    if (flight + 1 < flights.size()) {
      association->unflushed.emplace_back(flights.at(flight).down_bytes, record.front());
      return;
    }
    if (!lane) return;
    if (!lane->association && now_ - lane->offered_at <= offer_lifetime) lane->association = association;
    if (lane->association != association) return;
    if (flight == flights.size()) return lane->unread.add(std::string(record.substr(1)));
    association->unflushed.push_back({data_record, static_cast<char>(wire::DatagramKind::keepalive)});
  }

  const Micros& now_;
  std::uint64_t offers_made_ = 0;
  std::map<std::string, std::weak_ptr<LaneState>> offers_;  ///< By their secrets.
  std::vector<std::shared_ptr<Association>> associations_;  ///< While a socket or a lane has them.
};

}  // namespace

std::shared_ptr<VirtualDatagrams> VirtualDatagrams::make(const Micros& now) {
  return std::make_shared<VirtualPort>(now);
}

}  // namespace packraid::netsim
