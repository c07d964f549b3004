# The packages that the installed libraries need. The build and find_package(packraid) both look for them with this.

# In the order in which to look. Debian ships no CMake package for Protobuf, so it is found by module, and that must
# happen before gRPC asks for it.
set(packraid_all_packages Threads fmt glm Recast embree assimp draco meshoptimizer OpenSSL ZLIB tomlplusplus LuaCxx
                          Protobuf gRPC)
set(packraid_cmake_folder ${CMAKE_CURRENT_LIST_DIR})

# packraid_find_package(NAME [REQUIRED] [QUIET])
macro(packraid_find_package name)
  if("${name}" STREQUAL "Protobuf")
    find_package(Protobuf MODULE ${ARGN})
  elseif("${name}" STREQUAL "gRPC")
    find_package(gRPC CONFIG ${ARGN})
  elseif("${name}" MATCHES "^(Recast|LuaCxx)$")
    list(PREPEND CMAKE_MODULE_PATH "${packraid_cmake_folder}")
    find_package(${name} MODULE ${ARGN})
    list(POP_FRONT CMAKE_MODULE_PATH)
  else()
    find_package(${name} ${ARGN})
  endif()
endmacro()
