# What `cpack` makes: packraid, the program with its data, and packraid-dev, the libraries.
install(FILES README.md DESTINATION share/doc/packraid)
install(DIRECTORY docs DESTINATION share/doc/packraid)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "packraid maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "authoritative game server for raids and co-op sessions")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

# A package needs the libraries of the release on which it was built, so its version names that release.
cmake_host_system_information(RESULT distribution QUERY DISTRIB_ID)
cmake_host_system_information(RESULT release QUERY DISTRIB_VERSION_ID)
string(REGEX REPLACE "[^a-z0-9.]" "" built_on "${distribution}${release}")
set(CPACK_DEBIAN_PACKAGE_RELEASE 1~${built_on})

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME packraid)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION games)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The services and their tools, the default game, the console and the manual.")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS ca-certificates)  # To fetch an identity provider's keys.

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME packraid-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "The C++ client and pack libraries, for find_package(packraid), and the .proto files.")
# What library_dependencies.cmake looks for.
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
    libassimp-dev libdraco-dev libembree-dev libfmt-dev libglm-dev libgrpc++-dev liblua5.4-dev libmeshoptimizer-dev
    libprotobuf-dev librecast-dev libssl-dev libtomlplusplus-dev pkg-config protobuf-compiler-grpc zlib1g-dev)
list(JOIN CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS)

include(CPack)
