cmake_minimum_required(VERSION 3.25)
project(packraid_example LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(packraid 0.1 REQUIRED)
endif()

add_executable(first_client first_client.cpp)
target_link_libraries(first_client PRIVATE packraid::client packraid::content)
