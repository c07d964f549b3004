find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_compile_options(-O0)  # Halves the time that tests take to compile.

packraid_folder(test_support support PUBLIC packraid_content_files GTest::gmock rapidcheck)

# packraid_tests(NAME [POSTGRES count] FOLDERS folders... LIBRARIES libraries...)
# Makes the program NAME_tests from every source file in the folders, which are relative to tests/. Each test runs as a
# process. With POSTGRES, the suites whose names begin with Postgres share that many, and so as many servers.
function(packraid_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "POSTGRES" "FOLDERS;LIBRARIES")
  list(TRANSFORM arg_FOLDERS REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/tests/\\1/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} packraid_test_support GTest::gmock_main)
  set(properties LABELS ${name} ENVIRONMENT RC_PARAMS=seed=1
                 ENVIRONMENT_MODIFICATION LSAN_OPTIONS=set:suppressions=tests/known_leaks.txt)
  set(alone *)
  if(arg_POSTGRES)
    set(alone -Postgres*)
    foreach(part RANGE 1 ${arg_POSTGRES})
      math(EXPR shard "${part} - 1")
      add_test(NAME ${name}.Postgres.${part} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
               COMMAND env GTEST_TOTAL_SHARDS=${arg_POSTGRES} GTEST_SHARD_INDEX=${shard} $<TARGET_FILE:${name}_tests>
                       --gtest_filter=Postgres*)
      set_tests_properties(${name}.Postgres.${part} PROPERTIES ${properties} TIMEOUT 900 COST 50)
    endforeach()
  endif()
  gtest_discover_tests(${name}_tests TEST_FILTER ${alone} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES ${properties} TIMEOUT 300)
endfunction()

packraid_tests(core FOLDERS sim/core content/files LIBRARIES packraid_content_files)

# Levels
packraid_folder(level_builder sim/world/builder PUBLIC packraid_world)
packraid_tests(world FOLDERS sim/world/terrain content/levels
               LIBRARIES packraid_content_levels packraid_level_builder recast)

# Raids
packraid_tests(raid POSTGRES 3 FOLDERS sim/raid content/raids persistence services/raid
               LIBRARIES packraid_services_raid packraid_content_raids packraid_client packraid_netsim_link
                         packraid_services_grpc SQLite::SQLite3 spdlog::spdlog)

# Packs, squads and runs
packraid_tests(pack FOLDERS sim/movement sim/pack sim/squad sim/session content/sessions
               LIBRARIES packraid_content_sessions packraid_level_builder nlohmann_json::nlohmann_json)

# Rules in Lua
packraid_tests(sandbox FOLDERS scripting/sandbox LIBRARIES packraid_script_sandbox)
packraid_tests(scripting FOLDERS scripting/api scripting/holdout sim/session/fight
               LIBRARIES packraid_scripting packraid_content_sessions packraid_level_builder)

# Serving sessions
packraid_tests(serving POSTGRES 1
               FOLDERS services/access services/transport services/session services/placement services/agones
                       services/server wire client docs
               LIBRARIES packraid_services_server packraid_services_agones packraid_netsim_link OpenSSL::Crypto)

# Code that is shared between threads, with no gRPC in between, so that TSan can judge it
packraid_tests(threads FOLDERS threads
               LIBRARIES packraid_services_access packraid_services_raid packraid_services_session packraid_client
                         packraid_services_recording packraid_services_connections packraid_netsim_link Boost::headers)

# Netsim
packraid_tests(netsim FOLDERS netsim LIBRARIES packraid_netsim packraid_level_builder)

# End to end: the built program, driven from Python. Debian's interpreter is the one that has Debian's gRPC.
file(GLOB e2e_tests CONFIGURE_DEPENDS e2e/test_*.py)
set(e2e_environment PACKRAID=$<TARGET_FILE:packraid> PACKRAID_SANITIZERS=${sanitizers} CXX=${CMAKE_CXX_COMPILER})
foreach(test ${e2e_tests})
  cmake_path(GET test STEM name)
  add_test(NAME e2e.${name} COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider ${test})
  set_tests_properties(e2e.${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${e2e_environment}")
endforeach()

# Libraries that a test puts into the program, with the `preload` fixture
add_library(failing_accept MODULE e2e/preloads/failing_accept.cpp)
add_library(openssl_at_exit MODULE e2e/preloads/openssl_at_exit.cpp)
target_link_libraries(openssl_at_exit PRIVATE OpenSSL::Crypto)

# The longest start first.
set_tests_properties(e2e.test_live_encounters e2e.test_compose e2e.test_console_play PROPERTIES COST 100)
# Links keep real time, and a run on a starved machine is invalid.
set_tests_properties(e2e.test_cohort_real_time PROPERTIES RUN_SERIAL ON TIMEOUT 1500)
