# Usage: cmake -DOUTPUT=FOLDER "-DFOLDERS=INCLUDE|FOLDERS" -P bridge.cmake
# Lets C call a Lua that was compiled as C++. lua_bridge.cpp gives each function's address a C name.
# With lua_bridge.h before it, Lua's own header declares those pointers in place of its functions.
string(REPLACE "|" ";" FOLDERS "${FOLDERS}")
find_path(headers lauxlib.h PATHS ${FOLDERS} NO_DEFAULT_PATH)
if(NOT headers)
  message(FATAL_ERROR "Tickwood cannot find lauxlib.h. Make its folder a PUBLIC include directory "
                      "of your Lua's target.")
endif()

file(READ "${headers}/lua.h" core)
file(READ "${headers}/lauxlib.h" auxiliary)
string(REGEX MATCHALL "\nLUA(LIB)?_API[^;(]*\\(?luaL?_[A-Za-z0-9_]+" names "${core}${auxiliary}")
list(TRANSFORM names REPLACE "^.*[^A-Za-z0-9_]" "")
# Lua has these only when it is built to suit older programs.
list(REMOVE_ITEM names luaL_getn luaL_setn luaL_openlib luaL_pushmodule)
list(REMOVE_DUPLICATES names)

set(header "")
set(source "#include <lauxlib.h>\n#include <lua.h>\n\nextern \"C\" {\n")
foreach(name IN LISTS names)
  string(APPEND header "#define ${name} (*twl_cxx_${name})\n")
  string(APPEND source "decltype(&${name}) twl_cxx_${name} = &${name};\n")
endforeach()
file(WRITE "${OUTPUT}/lua_bridge.h" "${header}")
file(WRITE "${OUTPUT}/lua_bridge.cpp" "${source}}\n")
