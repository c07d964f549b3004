cmake_minimum_required(VERSION 3.25)
project(packraid_stealth LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(packraid 0.1 REQUIRED COMPONENTS pack)
endif()

add_executable(stealth stealth.cpp)
target_link_libraries(stealth PRIVATE packraid::pack)
