#pragma once

// An include path of release 0.1.0. New code includes client/core/event_watch.hpp.
#include "client/core/event_watch.hpp"
#include "client/pending.hpp"
