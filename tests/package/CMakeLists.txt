# Built against the installed package by tests/e2e/test_package.py: what each release let a program use must still
# compile and link, and every installed header must compile.
cmake_minimum_required(VERSION 3.25)
project(packraid_package_test LANGUAGES CXX)

find_package(packraid 0.1 REQUIRED)

foreach(name core world raid pack squad session proto wire client content_files content_levels content)
  if(NOT TARGET packraid::${name})
    message(FATAL_ERROR "release 0.1.0 had the target packraid::${name}")
  endif()
endforeach()

add_executable(released_names ../released/88900e9/names.cpp)
target_link_libraries(released_names PRIVATE packraid::client packraid::content)

get_target_property(folders packraid::core INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers ${folders}/*.hpp)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${PROJECT_BINARY_DIR}/every_header.cpp ${headers})
add_library(every_header OBJECT ${PROJECT_BINARY_DIR}/every_header.cpp)
target_link_libraries(every_header PRIVATE packraid::client)
