# The build runs this program, so it links nothing of ours and has no sanitizer, which could keep it from starting.
add_executable(typescript_codegen api_module.cpp constants_module.cpp main.cpp)
target_include_directories(typescript_codegen PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(typescript_codegen PRIVATE protobuf::libprotobuf fmt::fmt)
target_compile_options(typescript_codegen PRIVATE -fno-sanitize=all)
target_link_options(typescript_codegen PRIVATE -fno-sanitize=all)
set_target_properties(typescript_codegen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
