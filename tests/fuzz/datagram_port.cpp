// An input is datagrams for the server's port, each after one byte that gives its length. They come from the
// address of a connected lane. A ClientHello that has room for a cookie is then sent again with the right
// one, which no fuzzer would guess, so that the rest of the handshake is reached.
#include "services/transport/datagram/internal/handshakes.hpp"
#include "services/transport/datagram/internal/server_identity.hpp"
#include "tests/fuzz/targets.hpp"
#include "wire/dtls/records.hpp"

namespace packraid::fuzz {
namespace {

constexpr std::size_t cookie_size = 16;
constexpr std::size_t cookie_at_in_hello = 61;
constexpr std::size_t cookie_answer_size = 44;

/// The port without its socket and thread, and a client that has connected a lane to it.
class FuzzedPort {
 public:
  FuzzedPort() {
    std::string secret;
    lane_ = table_.open(secret, now_);
    client_->send_through([this](std::string_view datagram) { from_client_.emplace_back(datagram); });
    client_->handshake();
    for (std::size_t given = 0; given < from_client_.size();) {  // Each answer may add to them.
      give(std::string(from_client_[given++]));
      for (std::size_t i = 0; i < answers_.size(); ++i) client_->handshake(answers_[i].bytes);
    }
    client_->send(static_cast<char>(wire::DatagramKind::hello) + secret);
    give(from_client_.back());
    require(lane_->connected(), "a client connects");
    now_ += std::chrono::minutes(1);  // The recorded cookie expires.
    for (const std::string& datagram : from_client_) recorded_ += with_length_byte(datagram);
  }

  const std::string& recorded_handshake() const { return recorded_; }

  void check(std::string_view bytes) {
    while (!bytes.empty()) check_one(std::string(take_after_length_byte(bytes)));
    handshakes_.check_timers(now_ += std::chrono::seconds(6));
    require(handshakes_.pending() == 0, "no handshake outlasts its time");

    from_client_.clear();
    client_->send("still there");
    give(from_client_.back());
    require(lane_->receive() == "still there", "the lane goes on");
  }

 private:
  void check_one(std::string datagram) {
    const bool is_unverified = handshakes_.pending() == 0;
    give(datagram);
    if (is_unverified) {
      require(handshakes_.pending() == 0, "nothing is kept for an address that has shown no cookie");
      require(answers_.total_bytes() <= datagram.size(), "and it gets no more than it sent");
    }
    if (wire::client_hello_random(datagram) && datagram.size() > cookie_at_in_hello + cookie_size &&
        answers_.size() == 1 && answers_.total_bytes() == cookie_answer_size) {
      const std::string_view answer = answers_[0].bytes;
      give(
          datagram.replace(cookie_at_in_hello, cookie_size, answer.substr(cookie_answer_size - cookie_size)));
    }
    require(!lane_->receive(), "nothing that is forged or replayed reaches the lane");
  }

  void give(const std::string& bytes) {
    const services::Datagram datagram{{{.port = 1}}, bytes};
    table_.deliver({&datagram, 1});
    while (const auto queued = reader_.next()) handshakes_.take(*queued, now_);
    outbox_.take_all(answers_);
    for (std::size_t i = 0; i < answers_.size(); ++i)
      require(answers_[i].bytes.size() <= wire::max_dtls_datagram_bytes, "every answer fits");
  }

  const services::ServerIdentity identity_ = *services::new_server_identity();
  services::LaneTable table_{{}};
  services::Outbox outbox_;
  services::QueueReader reader_{table_.handshake_queue()};
  services::Handshakes handshakes_{identity_.context, table_, outbox_, {}};
  services::Handshakes::Time now_{std::chrono::hours(1)};
  std::unique_ptr<services::DatagramLane> lane_;
  const std::unique_ptr<wire::DtlsConnection> client_ = wire::DtlsConnection::client(identity_.certificate);
  std::vector<std::string> from_client_;
  std::string recorded_;
  services::DatagramList answers_;
};

/// One for all inputs, since a handshake costs as much as many of them.
FuzzedPort& fuzzed_port() {
  static FuzzedPort port;
  return port;
}

std::vector<std::string> datagram_port_seeds() {
  std::vector<std::string> seeds{fuzzed_port().recorded_handshake()};
  for (std::string_view rest = fuzzed_port().recorded_handshake(); !rest.empty();)
    seeds.push_back(with_length_byte(take_after_length_byte(rest)));
  return seeds;
}

}  // namespace

Target datagram_port() {
  return {"datagram_port", datagram_port_seeds, [](std::string_view bytes) { fuzzed_port().check(bytes); }};
}

}  // namespace packraid::fuzz
