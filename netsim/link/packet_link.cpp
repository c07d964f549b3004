#include "netsim/link/packet_link.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "netsim/link/packet.hpp"
#include "netsim/link/path.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_held_bytes = std::size_t{128} << 20U;
constexpr std::size_t max_flows = 100'000;
constexpr Micros forget_flow_after = 10min;
constexpr Micros sweep_interval = 10s;
/// What a new address is made of: ports below those that the kernel gives out.
constexpr int first_stand_in_port = 1024;
constexpr int stand_in_ports = 30'000;
/// Reading stops after this many, so that a flood cannot hold up packets that are due.
constexpr int max_reads_at_once = 256;

class PacketLink final : public Link {
 public:
  PacketLink(Descriptor tun, const LinkSettings& settings)
      : tun_(std::move(tun)), wake_(eventfd(0, EFD_CLOEXEC)) {
    Random random(settings.seed);
    for (int peer = 0; peer < settings.peers; ++peer) {
      paths_.emplace_back(settings.profile, random.fork(), meter_, steady_now());
    }
    thread_ = std::jthread([this](const std::stop_token& stop) { shuttle(stop); });
  }

  ~PacketLink() override {
    thread_.request_stop();
    eventfd_write(wake_.get(), 1);
  }

  void switch_profile(int peer, const Profile& profile) override {
    const std::lock_guard lock(mutex_);
    paths_.at(peer).switch_to(profile, steady_now());
    reset_connections_if_due(steady_now());
    eventfd_write(wake_.get(), 1);
  }

  Measured measured() const override {
    const std::lock_guard lock(mutex_);
    return meter_.read();
  }

 private:
  struct FlowState {
    Direction direction = Direction::up;
    FlowOrder order;
    int address = 0;              ///< The path's, when the flow got its ports.
    std::optional<Flow> seen_as;  ///< By its receiver, after a change of address.
    std::optional<std::uint32_t> acknowledges;
    bool is_reset = false;
  };

  struct Held {
    Flow flow;
    Passage passage;
    std::string bytes;
  };

  static std::size_t peer_of(const Flow& flow) { return (flow.far & 0xFFU) - first_far_host; }

  void shuttle(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Micros pause = std::max(work() - steady_now(), Micros{});
      const timespec timeout{pause / 1s, pause % 1s / 1ns};
      std::array<pollfd, 2> watched{{{tun_.get(), POLLIN}, {wake_.get(), POLLIN}}};
      ppoll(watched.data(), watched.size(), &timeout, nullptr);
      if (eventfd_t count = 0; watched[1].revents != 0) eventfd_read(wake_.get(), &count);
    }
  }

  /// Does what is due, and returns when there will be more.
  Micros work() {
    const std::lock_guard lock(mutex_);
    reset_connections_if_due(steady_now());
    deliver_due();
    for (int i = 0; i < max_reads_at_once; ++i) {
      // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): the device is non-blocking.
      const ssize_t size = read(tun_.get(), buffer_.data(), buffer_.size());
      if (size <= 0) break;
      admit({buffer_.data(), static_cast<std::size_t>(size)}, steady_now());
    }
    forget_idle_flows(steady_now());

    Micros next = held_.empty() ? next_sweep_ : std::min(next_sweep_, held_.begin()->first);
    for (const Path& path : paths_) next = std::min(next, path.reset_at().value_or(next));
    return next;
  }

  void admit(std::string_view packet, Micros now) {
    const std::optional<PacketHeader> header = read_header(packet);
    if (!header || peer_of(header->flow) >= paths_.size()) return;
    Path& path = paths_[peer_of(header->flow)];
    FlowState* flow = track(*header, path.address(now), now);
    if (flow != nullptr && flow->is_reset) {
      if (header->acknowledges && !header->is_reset) emit(reset_for(header->flow, *header->acknowledges));
      return;
    }
    if (flow == nullptr || held_bytes_ > max_held_bytes ||
        !follow_address(header->flow, *flow, path.address(now)))
      return path.count_blocked();
    const Protocol protocol = header->flow.protocol == IPPROTO_UDP ? Protocol::udp : Protocol::other;
    for (const Passage& passage : path.carry(flow->direction, protocol, packet.size(), now, flow->order)) {
      Held& held = held_.emplace(passage.due, Held{header->flow, passage, std::string(packet)})->second;
      if (flow->seen_as) set_udp_ports(held.bytes, *flow->seen_as);
      held_bytes_ += packet.size();
    }
  }

  /// After a change of address a client's UDP comes from another port. False for what is sent to the old one.
  bool follow_address(const Flow& flow, FlowState& state, int address) {
    const bool has_ports = flow.from_port != 0;  // Later fragments have none.
    if (flow.protocol != IPPROTO_UDP || !has_ports || state.address == address) return true;
    if (state.direction == Direction::down) return false;
    state.address = address;
    state.seen_as = flow;
    state.seen_as->from_port = first_stand_in_port + stand_ins_++ % stand_in_ports;
    flows_[state.seen_as->reversed()] = {.direction = Direction::down,
                                         .order = {steady_now()},
                                         .address = address,
                                         .seen_as = flow.reversed()};
    return true;
  }

  /// Whoever speaks first is the client. Null if there are too many flows.
  FlowState* track(const PacketHeader& header, int address, Micros now) {
    if (header.opens_connection) {
      flows_.erase(header.flow);
      flows_.erase(header.flow.reversed());
    }
    if (!flows_.contains(header.flow)) {
      if (flows_.size() >= max_flows) return nullptr;
      flows_[header.flow.reversed()] = {.direction = Direction::down, .order = {now}, .address = address};
      flows_[header.flow] = {.direction = Direction::up, .order = {now}, .address = address};
    }
    FlowState& flow = flows_[header.flow];
    if (header.acknowledges) flow.acknowledges = header.acknowledges;
    return &flow;
  }

  void deliver_due() {
    while (!held_.empty() && held_.begin()->first <= steady_now()) {
      auto node = held_.extract(held_.begin());
      Held& packet = node.mapped();
      held_bytes_ -= packet.bytes.size();
      const auto flow = flows_.find(packet.flow);
      if (flow != flows_.end() && flow->second.is_reset) continue;
      const Micros now = steady_now();
      swap_addresses(packet.bytes);
      emit(packet.bytes);
      FlowOrder forgotten;
      paths_[peer_of(packet.flow)].count_delivered(packet.passage, now,
                                                   flow != flows_.end() ? flow->second.order : forgotten);
      meter_.timer_late.add(now - node.key());
    }
  }

  /// A socket that has moved on since its last packet answers the reset with another, and `admit` resets it
  /// then.
  void reset_connections_if_due(Micros now) {
    for (std::size_t peer = 0; peer < paths_.size(); ++peer) {
      if (!paths_[peer].take_reset(now)) continue;
      for (auto& [flow, state] : flows_) {
        if (peer_of(flow) != peer || flow.protocol != IPPROTO_TCP) continue;
        state.is_reset = true;
        if (state.acknowledges) emit(reset_for(flow, *state.acknowledges));
      }
    }
  }

  void forget_idle_flows(Micros now) {
    if (now < next_sweep_) return;
    next_sweep_ = now + sweep_interval;
    std::erase_if(flows_,
                  [&](const auto& entry) { return now - entry.second.order.last_due > forget_flow_after; });
  }

  void emit(std::string_view packet) {
    if (write(tun_.get(), packet.data(), packet.size()) < 0) ++meter_.blocked;
  }

  Descriptor tun_;
  Descriptor wake_;
  mutable std::mutex mutex_;
  Meter meter_;
  std::vector<Path> paths_;
  std::map<Flow, FlowState> flows_;
  std::multimap<Micros, Held> held_;
  std::size_t held_bytes_ = 0;
  Micros next_sweep_{};
  unsigned stand_ins_ = 0;
  std::array<char, 65'536> buffer_{};
  std::jthread thread_;
};

}  // namespace

Result<std::unique_ptr<Link>> start_packet_link(const LinkSettings& settings) {
  if (settings.peers > max_far_addresses) {
    return fail("TOO_MANY_PEERS", "the packet link carries at most {} peers", max_far_addresses);
  }
  return std::unique_ptr<Link>(std::make_unique<PacketLink>(TRY(enter_private_network()), settings));
}

}  // namespace packraid::netsim
