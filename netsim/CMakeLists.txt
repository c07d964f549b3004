packraid_folder(netsim_link link PUBLIC packraid_content_files nlohmann_json::nlohmann_json
                PRIVATE Boost::headers spdlog::spdlog Threads::Threads)
packraid_data(profiles profiles)

# What all bots share. It is apart so that the console and the load generator need no cohort runner.
packraid_folder(netsim_skills bots/skills PUBLIC packraid_session)

add_library(packraid_netsim STATIC)
file(GLOB sources CONFIGURE_DEPENDS scenario/*.cpp bots/*.cpp test_host/*.cpp cohort/*.cpp report/*.cpp balance/*.cpp)
target_sources(packraid_netsim PRIVATE ${sources})
target_link_libraries(packraid_netsim PUBLIC packraid_netsim_link packraid_netsim_skills packraid_client
                                             packraid_services_session packraid_content_sessions
                                             packraid_content_levels packraid_content_raids)
packraid_data(scenarios scenarios)

packraid_folder(netsim_load load PUBLIC packraid_netsim_link packraid_netsim_skills packraid_client)
