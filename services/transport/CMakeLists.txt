packraid_folder(services_connections connections
  PUBLIC packraid_services_common
  PRIVATE packraid_content_files ZLIB::ZLIB spdlog::spdlog OpenSSL::SSL)
packraid_folder(services_grpc grpc
  PUBLIC packraid_services_connections
  PRIVATE gRPC::grpc++ absl::synchronization spdlog::spdlog)
packraid_folder(services_datagram datagram PUBLIC packraid_services_common packraid_dtls PRIVATE Threads::Threads)
# The only home of Beast. Keep it to one batch of files, so that Beast is compiled once.
packraid_folder(services_http http
  PUBLIC packraid_services_connections
  PRIVATE Boost::headers OpenSSL::SSL spdlog::spdlog Threads::Threads)
packraid_folder(services_web web
  PUBLIC packraid_services_http
  PRIVATE absl::strings nlohmann_json::nlohmann_json)
