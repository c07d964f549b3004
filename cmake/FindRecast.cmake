# Makes the target `recast`, of Recast and Detour, for which Debian ships no CMake package.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
find_library(RECAST_LIBRARY Recast)
find_library(DETOUR_LIBRARY Detour)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Recast REQUIRED_VARS RECAST_LIBRARY DETOUR_LIBRARY RECAST_INCLUDE_DIR)

if(Recast_FOUND AND NOT TARGET recast)
  add_library(recast INTERFACE IMPORTED)
  target_include_directories(recast INTERFACE ${RECAST_INCLUDE_DIR})
  target_link_libraries(recast INTERFACE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
endif()
