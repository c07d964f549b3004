#pragma once

// An include path of release 0.1.0. New code includes client/core/channel.hpp and client/grpc/connect.hpp.
#include "client/core/channel.hpp"
#include "client/grpc/connect.hpp"
