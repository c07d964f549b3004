packraid_folder(services_server .
  PUBLIC packraid_services_access packraid_services_raid packraid_services_session packraid_client
  PRIVATE spdlog::spdlog Boost::headers Threads::Threads)
