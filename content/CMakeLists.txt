packraid_folder(content_files files PUBLIC packraid_core PRIVATE tomlplusplus::tomlplusplus)
packraid_data(game content)
packraid_data(released released)  # Recordings of format 1 name these rules and levels by hash: never change them.

foreach(folder levels raids sessions)
  add_subdirectory(${folder})
endforeach()
