set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/raid_records.pb.cc ${generated}/raid_records.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${PROJECT_SOURCE_DIR}/proto --cpp_out ${generated}
          raid_records.proto
  DEPENDS raid_records.proto ${PROJECT_SOURCE_DIR}/proto/packraid/v1/raid.proto)

packraid_folder(services_raid .
  PUBLIC packraid_services_common packraid_raid packraid_persistence packraid_wire
  PRIVATE packraid_content_raids spdlog::spdlog OpenSSL::Crypto Threads::Threads)
target_sources(packraid_services_raid PRIVATE ${generated}/raid_records.pb.cc)
set_source_files_properties(${generated}/raid_records.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
