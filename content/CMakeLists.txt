packraid_folder(content_files files PUBLIC packraid_core PRIVATE tomlplusplus::tomlplusplus)
packraid_data(game content)

foreach(folder levels raids sessions)
  add_subdirectory(${folder})
endforeach()
