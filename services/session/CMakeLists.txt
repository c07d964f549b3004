packraid_folder(services_session .
  PUBLIC packraid_services_common packraid_wire packraid_content_sessions packraid_content_files
  PRIVATE packraid_client packraid_content_levels packraid_mesh_hash packraid_services_recording spdlog::spdlog
          OpenSSL::Crypto Boost::headers Threads::Threads)
