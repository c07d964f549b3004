#pragma once

#include "content/sessions/load.hpp"

namespace packraid::content {

/// Reports what shows only when a run is laid out on its levels: what has no floor, and stages that cannot be
/// won. Loading a game asks none of the latter, since a test or a training ground may be endless on purpose.
///
/// `levels` gives null for a level whose errors have been reported already.
void check_stages(const SessionContent& content, const LevelProvider& levels, Problems& problems);

void warn_of_endless_stage(const StagePlaces& places, Problems& problems);

}  // namespace packraid::content
