# The installed client library: find_package(packraid), then link packraid::client, and packraid::content to
# load the rules and levels that prediction needs.
include(CMakePackageConfigHelpers)

set(libraries core world raid pack squad session proto wire client content_files content_levels content_sessions)
foreach(name ${libraries})
  set_target_properties(packraid_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
set_target_properties(packraid_content_sessions PROPERTIES EXPORT_NAME content)
add_library(packraid::client ALIAS packraid_client)
add_library(packraid::content ALIAS packraid_content_sessions)
target_compile_features(packraid_core PUBLIC cxx_std_20)

list(TRANSFORM libraries PREPEND packraid_)
install(TARGETS ${libraries} EXPORT packraid ARCHIVE DESTINATION lib COMPONENT development
        INCLUDES DESTINATION include/packraid)
install(DIRECTORY sim content wire client ${PROJECT_BINARY_DIR}/generated/packraid
        DESTINATION include/packraid COMPONENT development
        FILES_MATCHING PATTERN *.hpp PATTERN *.pb.h PATTERN game EXCLUDE PATTERN released EXCLUDE PATTERN raids EXCLUDE)
install(DIRECTORY proto/packraid DESTINATION share/packraid/proto COMPONENT development)

write_basic_package_version_file(packraid-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT packraid NAMESPACE packraid:: FILE packraid-targets.cmake DESTINATION lib/cmake/packraid
        COMPONENT development)
install(FILES cmake/packraid-config.cmake cmake/client_dependencies.cmake
              ${PROJECT_BINARY_DIR}/packraid-config-version.cmake
        DESTINATION lib/cmake/packraid COMPONENT development)
