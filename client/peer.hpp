#pragma once

// An include path of release 0.1.0. New code includes client/core/peer.hpp.
#include "client/channel.hpp"
#include "client/core/peer.hpp"
#include "wire/dense_frame.hpp"

namespace packraid::client {
using Ending = StreamEnd;
}
