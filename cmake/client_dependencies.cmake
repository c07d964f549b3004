# What the client library needs. It is installed with it, for find_package(packraid).
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(embree REQUIRED)  # 3 on Debian 12, 4 on Debian 13.
find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
find_package(tomlplusplus REQUIRED)

# Debian ships no CMake package for Protobuf, so it is found by module, and before gRPC asks for it.
find_package(Protobuf MODULE REQUIRED)
find_package(gRPC CONFIG REQUIRED)

# Nor does it ship one for Recast.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
add_library(recast INTERFACE IMPORTED)
target_include_directories(recast INTERFACE ${RECAST_INCLUDE_DIR})
target_link_libraries(recast INTERFACE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
