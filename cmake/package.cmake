# The installed libraries, for find_package(packraid). Each is a component, whose needs are read from what it links.
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/public_headers.cmake)

# The package that gives an imported target, where that is not the target's own prefix.
set(package_of_absl gRPC)
set(package_of_lua_cxx LuaCxx)
set(package_of_protobuf Protobuf)
set(package_of_recast Recast)

# Adds to `libraries` the target and all of ours that it links, each after those that it needs, and to `packages` the
# packages of everything else that they link.
function(packraid_collect_needs target)
  get_target_property(linked ${target} INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM linked REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  list(FILTER linked EXCLUDE REGEX "^\\$<BUILD_INTERFACE:")
  foreach(library ${linked})
    if(library MATCHES "^packraid_")
      packraid_collect_needs(${library})
      continue()
    endif()
    string(REGEX REPLACE "::.*" "" package ${library})
    if(DEFINED package_of_${package})
      set(package ${package_of_${package}})
    endif()
    if(NOT package IN_LIST packraid_all_packages)
      message(FATAL_ERROR "${target} is installed and links ${library}: add its package to library_dependencies.cmake")
    endif()
    list(APPEND packages ${package})
  endforeach()
  list(APPEND libraries ${target})
  list(REMOVE_DUPLICATES libraries)
  list(REMOVE_DUPLICATES packages)
  return(PROPAGATE libraries packages)
endfunction()

# Turns a list of targets into the names under which they are installed.
function(packraid_component_names variable)
  list(TRANSFORM ${variable} REPLACE "^packraid_" "")
  list(TRANSFORM ${variable} REPLACE "^content_sessions$" content)
  return(PROPAGATE ${variable})
endfunction()

# Installs one library, and adds what it needs to `table`.
function(packraid_install_component target)
  set(name ${target})
  packraid_component_names(name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  add_library(packraid::${name} ALIAS ${target})
  install(TARGETS ${target} EXPORT ${target} ARCHIVE DESTINATION lib COMPONENT development
          INCLUDES DESTINATION include/packraid)
  install(EXPORT ${target} NAMESPACE packraid:: FILE packraid-${name}-targets.cmake DESTINATION lib/cmake/packraid
          COMPONENT development)

  set(libraries "")
  set(packages "")
  if(name STREQUAL "client")
    packraid_collect_needs(packraid_content_sessions)  # In release 0.1.0, asking for the client gave this too.
  endif()
  packraid_collect_needs(${target})
  packraid_component_names(libraries)
  string(APPEND table "list(APPEND packraid_components ${name})\n"
                      "set(packraid_${name}_libraries ${libraries})\n"
                      "set(packraid_${name}_packages ${packages})\n")
  return(PROPAGATE table)
endfunction()

block()
  set(libraries "")
  set(packages "")
  packraid_collect_needs(packraid_client)
  packraid_collect_needs(packraid_content_sessions)
  set(table "set(packraid_components \"\")\n")
  foreach(target ${libraries})
    packraid_install_component(${target})
  endforeach()
  file(CONFIGURE OUTPUT packraid-components.cmake CONTENT "${table}")
endblock()

foreach(header ${public_headers})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/packraid/${folder} COMPONENT development)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/generated/packraid DESTINATION include/packraid COMPONENT development
        FILES_MATCHING PATTERN *.pb.h)
install(DIRECTORY proto/packraid DESTINATION share/packraid/proto COMPONENT development)

write_basic_package_version_file(packraid-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/packraid-config.cmake cmake/library_dependencies.cmake cmake/FindLuaCxx.cmake cmake/FindRecast.cmake
              ${PROJECT_BINARY_DIR}/packraid-components.cmake ${PROJECT_BINARY_DIR}/packraid-config-version.cmake
        DESTINATION lib/cmake/packraid COMPONENT development)
