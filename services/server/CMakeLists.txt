packraid_folder(services_server .
  PUBLIC packraid_services_raid packraid_services_session
  PRIVATE packraid_client spdlog::spdlog Boost::headers Threads::Threads)
