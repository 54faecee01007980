# The module that packaging/make-zip ships: one file for LuaJIT, with its libraries inside.
# SOURCES is a folder of packaging/debian-sources.
cmake_minimum_required(VERSION 3.18)
project(tickwood_module C)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_compile_options(-ffunction-sections -fdata-sections)

foreach(unwanted IN ITEMS JANSSON_BUILD_DOCS JANSSON_EXAMPLES JANSSON_INSTALL EXPAT_BUILD_DOCS
                          EXPAT_BUILD_EXAMPLES EXPAT_BUILD_TESTS EXPAT_BUILD_TOOLS EXPAT_SHARED_LIBS)
  set(${unwanted} OFF CACHE BOOL "")
endforeach()
foreach(wanted IN ITEMS JANSSON_WITHOUT_TESTS EVENT__DISABLE_BENCHMARK EVENT__DISABLE_DEBUG_MODE
                        EVENT__DISABLE_OPENSSL EVENT__DISABLE_REGRESS EVENT__DISABLE_SAMPLES
                        EVENT__DISABLE_TESTS EVENT__DISABLE_GCC_WARNINGS)
  set(${wanted} ON CACHE BOOL "")
endforeach()
set(EVENT__LIBRARY_TYPE STATIC CACHE STRING "")

add_subdirectory("${SOURCES}/jansson" jansson EXCLUDE_FROM_ALL)
add_subdirectory("${SOURCES}/expat/expat" expat EXCLUDE_FROM_ALL)
add_subdirectory("${SOURCES}/libevent" libevent EXCLUDE_FROM_ALL)
target_include_directories(jansson INTERFACE "${CMAKE_BINARY_DIR}/jansson/include")
# Debian's patches test the value of XML_DTD, which Expat's CMake build defines without one.
file(APPEND "${CMAKE_BINARY_DIR}/expat/expat_config.h" "#undef XML_DTD\n#define XML_DTD 1\n")

# The game has the Lua. On Windows a module must also say which DLL holds each function.
add_library(host_lua INTERFACE)
target_include_directories(host_lua INTERFACE "${SOURCES}/luajit/src")
if(WIN32)
  file(READ "${SOURCES}/luajit/src/lua.h" core)
  file(READ "${SOURCES}/luajit/src/lauxlib.h" auxiliary)
  string(REGEX MATCHALL "luaL?_[a-z_]+" names "${core}${auxiliary}")
  list(REMOVE_DUPLICATES names)
  list(JOIN names "\n" names)
  file(WRITE "${CMAKE_BINARY_DIR}/lua51.def" "EXPORTS\n${names}\n")
  execute_process(COMMAND "${CMAKE_DLLTOOL}" -d lua51.def -D lua51.dll -l lua51.a
                  WORKING_DIRECTORY "${CMAKE_BINARY_DIR}")
  target_link_libraries(host_lua INTERFACE "${CMAKE_BINARY_DIR}/lua51.a")
endif()

set(TICKWOOD_LUA_TARGET host_lua)
set(TICKWOOD_JSON jansson)
set(TICKWOOD_XML expat)
set(TICKWOOD_DEBUGGER event_extra_static event_core_static)
add_subdirectory(../.. tickwood)

file(TOUCH "${CMAKE_BINARY_DIR}/empty.c")
add_library(module MODULE "${CMAKE_BINARY_DIR}/empty.c")
set_target_properties(module PROPERTIES OUTPUT_NAME tickwood PREFIX "")
target_link_libraries(module PRIVATE tickwood::lua)
target_link_options(module PRIVATE -s LINKER:--undefined=luaopen_tickwood LINKER:--gc-sections)
if(WIN32)
  target_link_options(module PRIVATE -static-libgcc)
else()
  # The game may have other versions of these libraries.
  file(WRITE "${CMAKE_BINARY_DIR}/exports" "{ global: luaopen_*; local: *; };\n")
  target_link_options(module PRIVATE "LINKER:--version-script=${CMAKE_BINARY_DIR}/exports")
endif()
