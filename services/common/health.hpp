#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "services/common/router.hpp"

namespace packraid::services {

/// `grpc.health.v1.Health`, served through the router: gRPC's own would start polling threads.
/// The empty service name stands for all of them. It must outlive the server that serves it.
class Health {
 public:
  /// Before serving. `healthy` is called from any thread, and does not block.
  void add_service(std::string name, std::function<bool()> healthy);
  void add_routes(Router& router);

  /// Empty for a service that is not known.
  std::optional<bool> serving(const std::string& service) const;
  /// Tells each watcher whose service changed. Call it every second or so.
  void notify_watchers();

 private:
  struct Watcher {
    std::string service;
    std::shared_ptr<Stream> stream;
    std::optional<bool> told;
  };

  std::map<std::string, std::function<bool()>> services_;
  std::mutex mutex_;
  std::list<Watcher> watchers_;
};

}  // namespace packraid::services
