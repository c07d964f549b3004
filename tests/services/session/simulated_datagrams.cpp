#include "tests/services/session/simulated_datagrams.hpp"

#include "packraid/v1/session.pb.h"

namespace packraid::testing {

template <class Interface>
class SimulatedDatagrams::End final : public Interface {
 public:
  End(SimulatedDatagrams& port, int number, Way& way, Pipe& out, Pipe& in)
      : port_(port), number_(number), way_(way), out_(out), in_(in) {}

  bool connected() const override { return port_.lanes_.at(number_).connected; }

  void send(std::string_view datagram) override {
    Random& random = port_.random_;
    way_.bytes_sent += datagram.size();
    way_.largest = std::max(way_.largest, datagram.size());
    if (number_ < port_.first_unbroken_ || random.chance(way_.loss)) return;
    out_.busy_until = std::max(out_.busy_until, *port_.clock_);
    if (way_.bytes_per_second > 0)
      out_.busy_until += Micros(datagram.size() * 1'000'000 / way_.bytes_per_second);
    for (int copies = random.chance(way_.duplication) ? 2 : 1; copies > 0; --copies)
      out_.in_flight.emplace(out_.busy_until + way_.delay + Millis(random.below(way_.jitter.count() + 1)),
                             datagram);
  }

  std::optional<std::string_view> receive() override {
    if (in_.in_flight.empty() || in_.in_flight.begin()->first > *port_.clock_) return std::nullopt;
    received_ = in_.in_flight.extract(in_.in_flight.begin()).mapped();
    return received_;
  }

 private:
  SimulatedDatagrams& port_;
  int number_;
  Way& way_;
  Pipe& out_;
  Pipe& in_;
  std::string received_;
};

std::unique_ptr<services::DatagramLane> SimulatedDatagrams::open_lane(v1::DatagramOffer& offer) {
  const int number = offers();
  offer.set_port(number);
  Lane& lane = lanes_[number];
  return std::make_unique<End<services::DatagramLane>>(*this, number, down, lane.down, lane.up);
}

std::unique_ptr<client::DatagramSocket> SimulatedDatagrams::connect(const v1::DatagramOffer& offer,
                                                                    const Micros& clock) {
  clock_ = &clock;
  const auto number = static_cast<int>(offer.port());
  Lane& lane = lanes_.at(number);
  lane.connected = up.loss < 1 && down.loss < 1;
  return std::make_unique<End<client::DatagramSocket>>(*this, number, up, lane.up, lane.down);
}

}  // namespace packraid::testing
