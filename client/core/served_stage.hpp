#pragma once

#include <memory>
#include <vector>

#include "packraid/v1/session.pb.h"
#include "sim/movement/controller.hpp"

namespace packraid::client {

/// A level's triangles, in millimetres.
using CollisionMesh = std::vector<movement::Triangle>;

/// All that a server tells of one stage. A `StageDownload` fetches it.
struct ServedStage {
  v1::StageInfo info;
  std::shared_ptr<const CollisionMesh> mesh;  ///< Never null.
};

}  // namespace packraid::client
