#pragma once

// An include path of release 0.1.0. New code includes client/core/raid_client.hpp.
#include "client/core/raid_client.hpp"
#include "client/event_watch.hpp"
