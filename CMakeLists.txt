# For a game that builds with CMake; see docs/install.md. Meson is the project's own build, and
# only it makes the command, the loadable modules and the tests.
cmake_minimum_required(VERSION 3.18...3.31)

include(cmake/tickwood-config-version.cmake)
project(tickwood VERSION ${PACKAGE_VERSION} LANGUAGES C)

include(cmake/tickwood-config.cmake)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set_target_properties(tickwood_engine PROPERTIES EXCLUDE_FROM_ALL FALSE)
  # find_package builds the targets from this source, against the game's own Lua.
  install(DIRECTORY cmake include lua src DESTINATION share/tickwood)
  install(DIRECTORY web/built DESTINATION share/tickwood/web OPTIONAL)
endif()
