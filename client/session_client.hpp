#pragma once

// An include path of release 0.1.0. New code includes client/core/session_client.hpp.
#include "client/core/session_client.hpp"
#include "client/peer.hpp"
#include "client/pending.hpp"
