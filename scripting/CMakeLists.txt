packraid_folder(script_sandbox sandbox PUBLIC packraid_core lua_cxx)
packraid_folder(scripting api PUBLIC packraid_session PRIVATE packraid_script_sandbox)
packraid_data(editor lua)  # Generated from the table of the API, and checked by a test.
