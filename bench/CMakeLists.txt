add_executable(bench_simulation simulation.cpp allocations.cpp mission_fight.cpp)
target_compile_definitions(bench_simulation PRIVATE $<$<BOOL:${PACKRAID_SANITIZE}>:PACKRAID_SANITIZE>)
target_link_libraries(bench_simulation PRIVATE packraid_netsim_load packraid_content_sessions)

add_executable(bench_recording recording.cpp)
target_link_libraries(bench_recording PRIVATE packraid_netsim_load packraid_services_session)

add_executable(bench_sqlite sqlite.cpp)
target_link_libraries(bench_sqlite PRIVATE packraid_persistence)

add_custom_target(bench DEPENDS packraid bench_recording bench_simulation bench_sqlite)
