if(NOT TARGET packraid::client)
  include(${CMAKE_CURRENT_LIST_DIR}/client_dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/packraid-targets.cmake)
endif()
