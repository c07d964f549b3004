#pragma once

#include "packraid/v1/raid.pb.h"
#include "services/raid/ledger.hpp"
#include "tests/services/session/simulated_host.hpp"
#include "tests/support/scratch.hpp"

namespace packraid::testing {

/// A session host, a real ledger in a file, and a link between them that can be cut. The raid of "den" has
/// just met a `standing_dog` that its crew cannot pass, with a window of 20 s.
class SimulatedEncounter : public SimulatedHost {
 public:
  /// With a `library`, the encounter is played as that has it.
  explicit SimulatedEncounter(services::HostSettings settings = {},
                              const std::shared_ptr<content::GameLibrary>& library = nullptr);
  ~SimulatedEncounter();

  client::Pending<v1::CreateSessionReply> ask_to_play();
  /// Takes the encounter live, and joins it as "den".
  Guest& play();

  void stop_ledger();
  void start_ledger();
  bool ledger_runs() const { return ledger_ != nullptr; }
  /// As the ledger has it.
  v1::RaidEncounter encounter();
  std::int64_t scraps_of_the_den();
  std::vector<v1::RunResult> runs_of(const std::string& player);
  SimulatedChannel::Faults& link() { return link_->faults; }

  v1::CreateSessionReply session;

 private:
  template <class Request>
  Result<std::string> commit(const Request& request);
  template <class Request, class Reply>
  void serve(std::string_view name);

  Scratch folder_;
  services::Router ledger_routes_;
  std::shared_ptr<SimulatedChannel> link_ = std::make_shared<SimulatedChannel>(ledger_routes_, clock);
  std::unique_ptr<services::Ledger> ledger_;
};

}  // namespace packraid::testing
