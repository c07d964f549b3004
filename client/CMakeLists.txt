packraid_folder(client .
  PUBLIC packraid_core packraid_proto packraid_wire
  PRIVATE gRPC::grpc++ absl::synchronization OpenSSL::Crypto)
