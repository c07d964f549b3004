# Only messages are generated: the server and the client each reach gRPC through one file, by descriptor.
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB own CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} packraid/v1/*.proto grpc/*/*/*.proto)
list(TRANSFORM own PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE own_paths)

set(sources)
foreach(proto ${own})
  string(REGEX REPLACE "\\.proto$" "" stem ${proto})
  add_custom_command(
    OUTPUT ${generated}/${stem}.pb.cc ${generated}/${stem}.pb.h
    COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${generated} ${proto}
    DEPENDS ${own_paths})
  list(APPEND sources ${generated}/${stem}.pb.cc)
endforeach()

add_library(packraid_proto STATIC ${sources})
target_include_directories(packraid_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(packraid_proto PUBLIC protobuf::libprotobuf)
set_target_properties(packraid_proto PROPERTIES UNITY_BUILD OFF)  # Generated files share names.
