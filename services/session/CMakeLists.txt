packraid_folder(services_session .
  PUBLIC packraid_services_common packraid_wire packraid_content_sessions packraid_content_files
  PRIVATE packraid_client spdlog::spdlog)
