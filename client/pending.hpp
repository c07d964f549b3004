#pragma once

// An include path of release 0.1.0. New code includes client/core/pending.hpp.
#include "client/channel.hpp"
#include "client/core/pending.hpp"

namespace packraid::client {
using Exchange = RetriedCall;
}
