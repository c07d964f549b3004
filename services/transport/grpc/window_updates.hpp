#pragma once

#include <sys/uio.h>

#include <span>

namespace packraid::services {

/// Whether these bytes are nothing but one or two HTTP/2 WINDOW_UPDATE frames, each for so few bytes that no
/// sender can be waiting for it.
bool is_only_small_window_updates(std::span<const iovec> pieces);

}  // namespace packraid::services
