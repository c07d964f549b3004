# Clients that need none of the simulation, and so none of its packages.
cmake_minimum_required(VERSION 3.25)
project(packraid_lean_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(packraid 0.1 REQUIRED COMPONENTS client_grpc frames)
endif()

add_executable(raid_only raid_only.cpp)
target_link_libraries(raid_only PRIVATE packraid::client_grpc)

add_executable(play_without_prediction play_without_prediction.cpp)
target_link_libraries(play_without_prediction PRIVATE packraid::client_grpc)

add_executable(read_frames read_frames.cpp)
target_link_libraries(read_frames PRIVATE packraid::frames)
