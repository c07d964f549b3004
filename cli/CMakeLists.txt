file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(packraid ${sources})
target_link_libraries(packraid PRIVATE packraid_proto CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog Boost::headers)
foreach(name content_files content_levels content_raids content_sessions scripting wire persistence services_common
             services_access services_raid services_session services_server services_agones client netsim_link
             netsim netsim_load console)
  target_link_libraries(packraid PRIVATE packraid_${name})
endforeach()
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(CREATE_LINK bin/packraid ${PROJECT_BINARY_DIR}/packraid SYMBOLIC)
install(TARGETS packraid)
