if(PACKRAID_SANITIZE)
  add_compile_options(-O1)  # Tests simulate many minutes of play.
endif()

packraid_folder(core core PUBLIC fmt::fmt glm::glm)
target_compile_features(packraid_core PUBLIC cxx_std_20)
# The functions of each folder's views.hpp, so that a client can link them without the simulation.
packraid_folder(views views PUBLIC packraid_core)
# In an object of its own, so that a game that takes only the pack library links nothing of the session.
set_source_files_properties(views/session_names.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
packraid_standard_only(core views)

foreach(folder movement world raid pack squad session)
  add_subdirectory(${folder})
endforeach()
