packraid_folder(client_core core PUBLIC packraid_frames)
packraid_folder(client_grpc grpc PUBLIC packraid_client_core
                PRIVATE packraid_dtls gRPC::grpc++ absl::synchronization OpenSSL::Crypto Threads::Threads)
packraid_folder(client_prediction prediction PUBLIC packraid_client_core packraid_session)
packraid_folder(client_stages stages PUBLIC packraid_client_core PRIVATE packraid_mesh_hash)
packraid_standard_only(client_core client_grpc client_prediction client_stages)

# The whole client. The headers in this folder are the include paths of release 0.1.0.
add_library(packraid_client INTERFACE)
target_link_libraries(packraid_client INTERFACE packraid_client_grpc packraid_client_prediction packraid_client_stages
                                                packraid_wire)
