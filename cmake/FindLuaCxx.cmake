# Makes the target `lua_cxx`, of Lua 5.4 built as C++. Its errors unwind C++ frames, where the C build's jump over them.
find_path(LUA_CXX_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4)
find_library(LUA_CXX_LIBRARY lua5.4-c++)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LuaCxx REQUIRED_VARS LUA_CXX_LIBRARY LUA_CXX_INCLUDE_DIR)

if(LuaCxx_FOUND AND NOT TARGET lua_cxx)
  add_library(lua_cxx INTERFACE IMPORTED)
  target_include_directories(lua_cxx INTERFACE ${LUA_CXX_INCLUDE_DIR})
  target_link_libraries(lua_cxx INTERFACE ${LUA_CXX_LIBRARY})
endif()
