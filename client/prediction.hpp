#pragma once

// An include path of release 0.1.0. New code includes client/prediction/prediction.hpp.
#include "client/prediction/prediction.hpp"
#include "wire/snapshot.hpp"
