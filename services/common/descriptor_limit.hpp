#pragma once

#include <sys/resource.h>

namespace packraid::services {

/// Lets the process open as many files as its hard limit allows, and returns the limit that is then in force.
/// Each connection is a descriptor, and the usual soft limit is 1,024.
inline rlim_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? limit.rlim_max : limit.rlim_cur;
}

}  // namespace packraid::services
