#pragma once

// An include path of release 0.1.0. New code includes client/core/interpolation.hpp.
#include "client/core/interpolation.hpp"
#include "wire/snapshot.hpp"

namespace packraid::client {
using Moment = InterpolatedView;
}
