#pragma once

namespace packraid::cli {

/// How many cores this process may keep busy: those of its affinity mask, within its cgroups' quotas.
int usable_cores();

}  // namespace packraid::cli
