cmake_minimum_required(VERSION 3.25)
project(packraid VERSION 0.1.0 LANGUAGES C CXX)

option(PACKRAID_TESTS "Build the tests" OFF)
option(PACKRAID_WERROR "Treat warnings as errors" OFF)
option(PACKRAID_SANITIZE "Build with ASan and UBSan" OFF)
option(PACKRAID_FUZZ "Build the fuzzer, with Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PACKRAID_WERROR})

# Fused multiply-adds round differently, which would change state hashes from one CPU to another.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
if(PACKRAID_SANITIZE)
  set(sanitizers -fsanitize=address,undefined)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()
if(PACKRAID_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
include(cmake/dependencies.cmake)
include(cmake/folders.cmake)

add_subdirectory(sim)
add_subdirectory(proto)
foreach(folder content wire persistence services client netsim console cli)
  add_subdirectory(${folder})
endforeach()

include(cmake/client_package.cmake)

if(PACKRAID_TESTS)
  add_subdirectory(examples/cpp)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PACKRAID_TESTS OR PACKRAID_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
