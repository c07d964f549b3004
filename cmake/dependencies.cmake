include(${CMAKE_CURRENT_LIST_DIR}/client_dependencies.cmake)

find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
