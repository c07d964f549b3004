set(targets main.cpp cursors.cpp datagram_frames.cpp datagram_inputs.cpp datagram_port.cpp frames.cpp recordings.cpp)

if(NOT PACKRAID_FUZZ)
  # Compiled with the tests as well, so that clang-tidy sees them.
  add_library(fuzz_targets OBJECT ${targets})
  target_link_libraries(fuzz_targets PRIVATE packraid_wire packraid_dtls)
  return()
endif()

# The server's decoders are compiled here, apart from their libraries, which would bring in the whole
# simulation. GNU ld drops the functions beside them that call it, where mold would ask for their symbols.
set(decoders services/raid/cursor.cpp wire/deflate.cpp wire/recorded_level.cpp wire/recording.cpp
             wire/recording_format.cpp wire/recording_reader.cpp wire/state_reader.cpp
             wire/datagram_writer.cpp wire/entity_changes.cpp wire/entity_priority.cpp services/session/cue_log.cpp
             services/session/lane_budget.cpp services/session/lane_feed.cpp services/common/metrics.cpp
             services/transport/datagram/internal/handshakes.cpp services/transport/datagram/internal/lane_table.cpp
             services/transport/datagram/internal/server_identity.cpp sim/world/level.cpp)
list(TRANSFORM decoders PREPEND ${PROJECT_SOURCE_DIR}/)
set_source_files_properties(${PROJECT_SOURCE_DIR}/sim/world/level.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(fuzz ${targets} ${decoders})
target_compile_options(packraid_frames PRIVATE -O1)
target_compile_options(fuzz PRIVATE -O1 -ffunction-sections -fdata-sections)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer -fuse-ld=bfd LINKER:--gc-sections,-z,start-stop-gc)
target_link_libraries(fuzz PRIVATE packraid_frames packraid_dtls prometheus ZLIB::ZLIB)
