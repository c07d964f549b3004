#pragma once

#include <memory>
#include <string>

#include "console/server/site.hpp"
#include "services/common/connections/connection_limits.hpp"

namespace packraid::console {

struct PortSettings {
  std::string listen;        ///< HOST:PORT
  bool or_any_port = false;  ///< A port that is busy gives way to a free one.
  std::string origin;        ///< One more whose pages are let in, or empty.
};

/// An HTTP server on threads of its own. Destroying it ends every call.
class AdminPort {
 public:
  /// `limits` must outlive it.
  static Result<std::unique_ptr<AdminPort>> open(const PortSettings& settings,
                                                 services::ConnectionLimits& limits, Site site);
  virtual ~AdminPort() = default;

  /// HOST:PORT, with the port that was bound.
  virtual const std::string& address() const = 0;
};

}  // namespace packraid::console
