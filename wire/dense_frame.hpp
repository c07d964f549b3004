#pragma once

// An include path of release 0.1.0. New code includes wire/frames/dense_frame.hpp.
#include "wire/frames/dense_frame.hpp"
#include "wire/snapshot.hpp"

namespace packraid::wire {
using Momentum = MotionPredictor;
}
