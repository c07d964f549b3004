find_package(ZLIB REQUIRED)

packraid_folder(services_raid .
  PUBLIC packraid_services_common packraid_raid packraid_persistence packraid_wire
  PRIVATE packraid_content_raids spdlog::spdlog OpenSSL::Crypto Threads::Threads ZLIB::ZLIB)

set(generated ${PROJECT_BINARY_DIR}/generated)
foreach(stem ledger_records format_1_records)
  add_custom_command(
    OUTPUT ${generated}/${stem}.pb.cc ${generated}/${stem}.pb.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${PROJECT_SOURCE_DIR}/proto --cpp_out ${generated}
            ${stem}.proto
    DEPENDS ${stem}.proto ${PROJECT_SOURCE_DIR}/proto/packraid/v1/raid.proto)
  target_sources(packraid_services_raid PRIVATE ${generated}/${stem}.pb.cc)
  set_source_files_properties(${generated}/${stem}.pb.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endforeach()
