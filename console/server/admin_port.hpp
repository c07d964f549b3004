#pragma once

#include <memory>
#include <string>

#include "console/server/site.hpp"

namespace packraid::console {

/// An HTTP server on a thread of its own. Destroying it ends every call.
class AdminPort {
 public:
  /// `listen` is HOST:PORT. With `or_any_port`, a port that is busy gives way to a free one.
  static Result<std::unique_ptr<AdminPort>> open(const std::string& listen, bool or_any_port, Site site);
  virtual ~AdminPort() = default;

  /// HOST:PORT, with the port that was bound.
  virtual const std::string& address() const = 0;
};

}  // namespace packraid::console
