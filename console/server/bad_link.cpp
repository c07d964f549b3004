#include "console/server/bad_link.hpp"

#include "netsim/link/stall_queue.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::console {
namespace {

/// What the two directions of a call share.
struct MeteredPath {
  explicit MeteredPath(Micros now) : path(netsim::Profile(), Random(now.count()), meter, now) {}

  netsim::Meter meter;
  netsim::Path path;
};

class TcpDelay final : public services::LinkDelay {
 public:
  TcpDelay(std::shared_ptr<MeteredPath> shared, netsim::Direction direction)
      : shared_(std::move(shared)), queue_(shared_->path, direction) {}

  void push(std::size_t bytes, Micros now) override { queue_.push(bytes, now); }
  bool pop(Micros now) override { return queue_.pop(now); }
  std::optional<Micros> next_due() const override { return queue_.next_due(); }

 private:
  const std::shared_ptr<MeteredPath> shared_;
  netsim::StallQueue queue_;
};

}  // namespace

Result<services::SimulatedLink> link_for(std::string_view query) {
  if (query.empty()) return services::SimulatedLink();
  if (query != "?link=standard")
    return fail("BAD_REQUEST", "the only query is ?link=standard, not {}", in_quotes(query));
  const auto path = std::make_shared<MeteredPath>(
      std::chrono::floor<Micros>(std::chrono::steady_clock::now().time_since_epoch()));
  return services::SimulatedLink{std::make_shared<TcpDelay>(path, netsim::Direction::up),
                                 std::make_shared<TcpDelay>(path, netsim::Direction::down)};
}

}  // namespace packraid::console
