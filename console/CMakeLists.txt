packraid_folder(console server
  PUBLIC packraid_services_server
  PRIVATE packraid_client packraid_content_levels packraid_netsim_link packraid_netsim_skills
          spdlog::spdlog Boost::headers Threads::Threads)

# The page imports "generated/api" and "generated/constants".
add_subdirectory(codegen)
set(typescript ${PROJECT_BINARY_DIR}/generated/typescript)
file(MAKE_DIRECTORY ${typescript})
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/packraid/v1/*.proto)
add_custom_command(
  OUTPUT ${typescript}/api.ts ${typescript}/constants.ts
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --include_imports --include_source_info -o api.binpb ${protos}
  COMMAND typescript_codegen api.binpb ${typescript}
  DEPENDS typescript_codegen ${protos}
  VERBATIM)

find_program(ESBUILD esbuild REQUIRED)
set(bundle ${PROJECT_BINARY_DIR}/share/packraid/console)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/*)
add_custom_command(
  OUTPUT ${bundle}/main.js ${bundle}/style.css ${bundle}/index.html ${bundle}/raccoon.svg
  COMMAND ${ESBUILD} main.ts style.css index.html raccoon.svg --bundle --target=es2020 --log-level=warning
          --loader:.html=copy --loader:.svg=copy --external:/raccoon.svg --outdir=${bundle}
          --alias:generated=${typescript}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/web
  DEPENDS ${web_sources} ${typescript}/api.ts ${typescript}/constants.ts)
add_custom_target(packraid_console_web DEPENDS ${bundle}/main.js)
add_dependencies(packraid_console packraid_console_web)
install(DIRECTORY ${bundle} DESTINATION share/packraid)
