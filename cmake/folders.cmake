# The build tree mirrors an installed one, so that a program finds its data at ../share/packraid in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# packraid_folder(NAME DIR [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the library packraid_NAME from every source file under DIR.
function(packraid_folder name dir)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${dir}/*.cpp)
  add_library(packraid_${name} STATIC ${sources})
  target_include_directories(packraid_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(packraid_${name} ${ARGN})
endfunction()

# packraid_standard_only(NAME...)
# Holds libraries that a game compiles into its client to standard C++. `__extension__` would silence -Wpedantic, as
# it does in TRY, so it is defined away.
function(packraid_standard_only)
  foreach(name ${ARGN})
    target_compile_options(packraid_${name} PRIVATE -Wpedantic -D__extension__=)
  endforeach()
endfunction()

# packraid_data(DIR NAME)
# Makes DIR available to programs as share/packraid/NAME.
function(packraid_data dir name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/packraid)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${dir} ${PROJECT_BINARY_DIR}/share/packraid/${name} SYMBOLIC)
  install(DIRECTORY ${dir}/ DESTINATION share/packraid/${name})
endfunction()
