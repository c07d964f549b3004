#include "services/common/health.hpp"

#include <algorithm>

#include "grpc/health/v1/health.pb.h"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

using Request = grpc::health::v1::HealthCheckRequest;
using Response = grpc::health::v1::HealthCheckResponse;

Response response_for(std::optional<bool> serving) {
  Response response;
  response.set_status(!serving   ? Response::SERVICE_UNKNOWN
                      : *serving ? Response::SERVING
                                 : Response::NOT_SERVING);
  return response;
}

class OnClosed final : public StreamListener {
 public:
  explicit OnClosed(std::function<void()> action) : action_(std::move(action)) {}
  void on_closed() override { action_(); }

 private:
  std::function<void()> action_;
};

}  // namespace

void Health::add_service(std::string name, std::function<bool()> healthy) {
  services_[std::move(name)] = std::move(healthy);
}

std::optional<bool> Health::serving(const std::string& service) const {
  if (service.empty())
    return std::ranges::all_of(services_, [](const auto& entry) { return entry.second(); });
  const auto found = services_.find(service);
  if (found == services_.end()) return std::nullopt;
  return found->second();
}

void Health::add_routes(Router& router) {
  router.unary<Request, Response>(
      "/grpc.health.v1.Health/Check",
      [this](const Caller&, const Request& request, Responder<Response> respond) {
        if (const std::optional<bool> now = serving(request.service())) return respond(response_for(now));
        respond(fail("UNKNOWN_SERVICE", "{} is not served here", in_quotes(request.service())));
      });

  router.server_stream<Request>("/grpc.health.v1.Health/Watch", [this](const Caller&, const Request& request,
                                                                       std::shared_ptr<Stream> stream) {
    const std::lock_guard lock(mutex_);
    const auto watcher =
        watchers_.insert(watchers_.end(), {request.service(), stream, serving(request.service())});
    stream->send(response_for(watcher->told).SerializeAsString());
    return Router::Opened(std::make_unique<OnClosed>([this, watcher] {
      const std::lock_guard closing(mutex_);
      watchers_.erase(watcher);
    }));
  });
}

void Health::notify_watchers() {
  const std::lock_guard lock(mutex_);
  for (Watcher& watcher : watchers_) {
    const std::optional<bool> now = serving(watcher.service);
    if (std::exchange(watcher.told, now) != now) watcher.stream->send(response_for(now).SerializeAsString());
  }
}

}  // namespace packraid::services
