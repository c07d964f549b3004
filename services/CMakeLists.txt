packraid_folder(services_common common
  PUBLIC packraid_core packraid_proto
  PRIVATE gRPC::grpc++ gRPC::grpc++_reflection absl::synchronization spdlog::spdlog)

foreach(folder raid session server)
  add_subdirectory(${folder})
endforeach()
