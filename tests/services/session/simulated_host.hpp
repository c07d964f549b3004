#pragma once

#include "tests/services/session/party.hpp"
#include "tests/services/session/simulated_channel.hpp"

namespace packraid::testing {

/// The arena with one crawler that stands still. One shot along `at_the_dog` wins, and walking that way
/// loses.
extern const std::string standing_dog;
constexpr Vec3 at_the_dog{0, 0, -1};

/// A session host and its clients on one thread and a simulated clock, so that minutes pass in milliseconds
/// and every run is the same.
class SimulatedHost {
 public:
  explicit SimulatedHost(services::HostSettings settings = {.dev = true},
                         std::shared_ptr<content::GameLibrary> library = default_library());

  void tick();
  void run_for(Ticks span);
  /// Throws if the condition does not hold within five minutes.
  void run_until(const std::function<bool()>& holds);
  template <class Reply>
  Result<Reply> ask(client::Pending<Reply> pending) {
    run_until([&] { return pending.poll().has_value(); });
    return pending.wait();
  }

  /// A connection with the token of this player, or with none.
  std::shared_ptr<SimulatedChannel> connect(const std::string& player = {});
  client::SessionClient calls() { return calls_as({}); }
  client::SessionClient calls_as(const std::string& player) {
    return client::SessionClient(connect(player), {.give_up_after = {}});
  }
  v1::CreateSessionReply create(const std::string& setup = hunted_arena);
  v1::SessionStatus status(const v1::CreateSessionReply& session);
  /// Runs until the guest is refused, or the server has its first acknowledgement. It never rejoins by
  /// itself.
  Guest& join(const v1::CreateSessionReply& session, std::shared_ptr<SimulatedChannel> channel,
              std::optional<Seat> seat = {});
  Guest& join(const client::JoinOptions& how, std::shared_ptr<SimulatedChannel> channel);
  void leave(Guest& guest);
  /// Ends the guest's stream with no LEAVE.
  void drop(const Guest& guest);

  Micros clock{};
  std::function<void()> before_tick;
  std::shared_ptr<SimulatedDatagrams> datagrams;  ///< Those of the settings, which every connection reaches.
  services::Router router;
  std::unique_ptr<services::SessionHost> host;

 private:
  std::vector<std::shared_ptr<SimulatedChannel>> channels_;
  std::list<Guest> guests_;
};

}  // namespace packraid::testing
