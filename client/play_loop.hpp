#pragma once

// An include path of release 0.1.0. New code includes client/prediction/play_loop.hpp.
#include "client/interpolation.hpp"
#include "client/peer.hpp"
#include "client/prediction.hpp"
#include "client/prediction/play_loop.hpp"
