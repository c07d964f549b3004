set(targets main.cpp cursors.cpp frames.cpp recordings.cpp)

if(NOT PACKRAID_FUZZ)
  # Compiled with the tests as well, so that clang-tidy sees them.
  add_library(fuzz_targets OBJECT ${targets})
  target_link_libraries(fuzz_targets PRIVATE packraid_wire)
  return()
endif()

# The decoders of cursors and recordings are compiled here, apart from their libraries, which would bring in the whole
# simulation. GNU ld drops the functions beside them that call it, where mold would ask for their symbols.
set(decoders services/raid/cursor.cpp wire/deflate.cpp wire/recorded_level.cpp wire/recording.cpp
             wire/recording_format.cpp wire/recording_reader.cpp wire/state_reader.cpp)
list(TRANSFORM decoders PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(fuzz ${targets} ${decoders})
target_compile_options(packraid_frames PRIVATE -O1)
target_compile_options(fuzz PRIVATE -O1 -ffunction-sections -fdata-sections)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer -fuse-ld=bfd LINKER:--gc-sections,-z,start-stop-gc)
target_link_libraries(fuzz PRIVATE packraid_frames ZLIB::ZLIB)
