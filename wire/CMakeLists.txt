packraid_folder(frames frames PUBLIC packraid_core packraid_views packraid_proto)
packraid_folder(dtls dtls PUBLIC packraid_core OpenSSL::SSL)
packraid_folder(mesh_hash mesh_hash PUBLIC packraid_core PRIVATE OpenSSL::Crypto)
packraid_standard_only(frames dtls mesh_hash)

# The server's side: what is read from the simulation, and recordings.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(packraid_wire STATIC ${sources})
target_link_libraries(packraid_wire PUBLIC packraid_frames packraid_raid packraid_session PRIVATE ZLIB::ZLIB)

set(patterns)
foreach(folder sim scripting content wire persistence services client netsim cli proto)
  foreach(extension cpp hpp proto)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.${extension})
  endforeach()
endforeach()
file(GLOB_RECURSE product_sources CONFIGURE_DEPENDS ${patterns})
list(JOIN product_sources "\n" lines)
file(CONFIGURE OUTPUT sources.txt CONTENT "${lines}")
add_custom_command(
  OUTPUT build_id.cpp
  COMMAND ${CMAKE_COMMAND} -DLIST=sources.txt -DOUTPUT=build_id.cpp -DVERSION=${PROJECT_VERSION}
          -DCOMPILER=${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}-${CMAKE_SYSTEM_PROCESSOR}
          -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${product_sources} ${CMAKE_CURRENT_BINARY_DIR}/sources.txt)
target_sources(packraid_wire PRIVATE build_id.cpp)
