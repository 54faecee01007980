# A game with its own Lua, in LUA_SOURCE and LUA_LANGUAGE, that takes Tickwood by ROUTE.
cmake_minimum_required(VERSION 3.18)
project(game C CXX)

file(GLOB lua_sources "${LUA_SOURCE}/*.c")
add_library(lua STATIC ${lua_sources})
set_source_files_properties(${lua_sources} PROPERTIES LANGUAGE ${LUA_LANGUAGE})
target_include_directories(lua PUBLIC "${LUA_SOURCE}")

if(ROUTE STREQUAL "add_subdirectory")
  add_subdirectory("${TICKWOOD}" tickwood)
elseif(ROUTE STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(tickwood GIT_REPOSITORY "file://${TICKWOOD}" GIT_TAG main)
  FetchContent_MakeAvailable(tickwood)
else()
  find_package(tickwood 0.1 REQUIRED)
endif()

add_executable(plain ../../routes/game/plain.c)
target_link_libraries(plain tickwood::tickwood)

add_executable(host host.c)
set_source_files_properties(host.c PROPERTIES LANGUAGE ${LUA_LANGUAGE})
target_link_libraries(host tickwood::lua)
