if(PACKRAID_SANITIZE)
  add_compile_options(-O1)  # Tests simulate many minutes of play.
endif()

packraid_folder(core core PUBLIC fmt::fmt glm::glm)

foreach(folder world raid pack squad session)
  add_subdirectory(${folder})
endforeach()
