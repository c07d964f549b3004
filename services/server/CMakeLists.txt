packraid_folder(services_server .
  PUBLIC packraid_services_access packraid_services_raid packraid_services_session packraid_services_placement
         packraid_client packraid_services_grpc packraid_services_web packraid_services_datagram
  PRIVATE spdlog::spdlog Boost::headers Threads::Threads)
