# Makes tickwood::lua: the whole module, for tw_lua_preload. The game may set any of these first,
# as ordinary variables or in the cache:
#
#   TICKWOOD_LUA_TARGET    its own Lua. By default a target with a usual name, else the system's Lua.
#   TICKWOOD_LUA_IS_CXX    whether that is compiled as C++. By default, whether its sources are.
#   TICKWOOD_JSON, TICKWOOD_XML, TICKWOOD_DEBUGGER
#                          ON, OFF, or its own target of Jansson, Expat or libevent. By default the
#                          first two are used if they are found, and the debugger is left out.

function(tickwood_find_lua result)
  foreach(name IN ITEMS ${TICKWOOD_LUA_TARGET} Lua::Lua lua::lua Lua::Library lua_static lua-static
                        liblua lualib libluajit luajit lua)
    if(TARGET ${name})
      get_target_property(type ${name} TYPE)
    endif()
    if(name STREQUAL "${TICKWOOD_LUA_TARGET}" OR (TARGET ${name} AND type MATCHES "LIBRARY"))
      set(${result} ${name} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  find_package(Lua QUIET)
  if(LUA_FOUND AND NOT LUA_VERSION_STRING MATCHES "^5\\.[02]")
    add_library(tickwood_system_lua INTERFACE)
    target_include_directories(tickwood_system_lua INTERFACE ${LUA_INCLUDE_DIR})
    target_link_libraries(tickwood_system_lua INTERFACE ${LUA_LIBRARIES})
    set(${result} tickwood_system_lua PARENT_SCOPE)
  endif()
endfunction()

function(tickwood_lua_is_cxx result lua)
  set(${result} "${TICKWOOD_LUA_IS_CXX}" PARENT_SCOPE)
  if(DEFINED TICKWOOD_LUA_IS_CXX OR NOT TARGET ${lua})
    return()
  endif()
  get_target_property(real ${lua} ALIASED_TARGET)
  if(real)
    set(lua ${real})
  endif()
  get_target_property(type ${lua} TYPE)
  get_target_property(imported ${lua} IMPORTED)
  if(imported OR type STREQUAL "INTERFACE_LIBRARY")
    return()
  endif()
  get_target_property(sources ${lua} SOURCES)
  get_target_property(folder ${lua} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "(^|/)(lapi|onelua)\\.[a-z]+$")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
    get_source_file_property(language "${source}" TARGET_DIRECTORY ${lua} LANGUAGE)
    if(language STREQUAL "CXX" OR NOT source MATCHES "\\.c$")
      set(${result} ON PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Lua's functions then have C++ names, and its errors are exceptions that pass through the module.
function(tickwood_bridge_to_cxx folder)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bridge.cmake")
  add_custom_command(
    OUTPUT "${folder}/lua_bridge.h" "${folder}/lua_bridge.cpp"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${folder}"
            "-DFOLDERS=$<JOIN:$<TARGET_PROPERTY:tickwood_lua,INCLUDE_DIRECTORIES>,|>" -P "${script}"
    DEPENDS "${script}"
    VERBATIM)
  target_sources(tickwood_lua PRIVATE "${folder}/lua_bridge.h" "${folder}/lua_bridge.cpp")
  target_include_directories(tickwood_lua PRIVATE "${folder}")
  target_compile_definitions(tickwood_lua PRIVATE TWL_LUA_IS_CXX)
  target_compile_options(tickwood_lua PRIVATE $<IF:$<BOOL:${MSVC}>,/EHs,-fexceptions>)
endfunction()

# Adds one of lua/native, if the setting TICKWOOD_<option> and the libraries at hand allow.
function(tickwood_add_native name option header library package)
  set(wanted "${TICKWOOD_${option}}")
  if(wanted MATCHES "^(OFF|FALSE|NO|0)$")
    return()
  elseif(wanted MATCHES "^(ON|TRUE|YES|1|)$")
    find_path(TICKWOOD_${option}_INCLUDE ${header})
    find_library(TICKWOOD_${option}_LIBRARY ${library})
    if(NOT TICKWOOD_${option}_INCLUDE OR NOT TICKWOOD_${option}_LIBRARY)
      if(wanted)
        message(FATAL_ERROR "TICKWOOD_${option} needs lib${library}. Install it (on Debian, "
                            "${package}), or set TICKWOOD_${option} to your own target of it.")
      endif()
      return()
    endif()
    target_include_directories(tickwood_lua PRIVATE "${TICKWOOD_${option}_INCLUDE}")
    set(wanted "${TICKWOOD_${option}_LIBRARY}")
  endif()
  tickwood_sources(sources lua/native/${name})
  string(TOUPPER ${name} capitals)
  target_sources(tickwood_lua PRIVATE ${sources})
  target_compile_definitions(tickwood_lua PRIVATE TW_WITH_${capitals})
  target_link_libraries(tickwood_lua PRIVATE ${wanted})
endfunction()

function(tickwood_add_debugger root folder)
  tickwood_add_native(http DEBUGGER event2/http.h event libevent-dev)
  set(page "${root}/web/built/page.c")
  if(NOT EXISTS "${page}")
    if(NOT EXISTS "${root}/packaging/build-page")
      message(FATAL_ERROR "This Tickwood was installed without the debugger's page. Install it "
                          "from a release archive, or use add_subdirectory.")
    endif()
    set(page "${folder}/page.c")
    file(GLOB_RECURSE inputs "${root}/web/src/*")
    add_custom_command(OUTPUT "${page}" COMMAND sh "${root}/packaging/build-page" "${folder}"
                       DEPENDS ${inputs} VERBATIM)
  endif()
  target_sources(tickwood_lua PRIVATE "${page}")
  target_include_directories(tickwood_lua PRIVATE "${root}/lua/native/http")
  if(WIN32)
    target_link_libraries(tickwood_lua PRIVATE ws2_32)
  else()
    find_package(Threads REQUIRED)
    target_compile_definitions(tickwood_lua PRIVATE _POSIX_C_SOURCE=200809L)
    target_link_libraries(tickwood_lua PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  endif()
endfunction()

function(tickwood_add_lua)
  get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/tickwood-generated")
  tickwood_find_lua(tickwood_found_lua)
  if(NOT tickwood_found_lua)
    message(STATUS "There is no tickwood::lua, as no Lua was found. Set TICKWOOD_LUA_TARGET to "
                   "your Lua's target, or install one (on Debian, liblua5.4-dev).")
    return()
  endif()

  file(GLOB_RECURSE parts CONFIGURE_DEPENDS "${root}/lua/tickwood/*.lua")
  add_custom_command(
    OUTPUT "${folder}/parts.c"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${folder}/parts.c" -P "${root}/cmake/embed.cmake"
    DEPENDS ${parts} "${root}/cmake/embed.cmake"
    VERBATIM)
  tickwood_sources(binding lua/binding)
  tickwood_sources(embedded lua/embedded)
  tickwood_add_library(tickwood_lua lua STATIC ${binding} ${embedded} "${folder}/parts.c")
  target_include_directories(tickwood_lua PRIVATE "${root}/lua/binding" "${root}/lua/embedded")
  target_link_libraries(tickwood_lua PUBLIC tickwood_engine ${tickwood_found_lua})
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT EMSCRIPTEN)
    target_compile_options(tickwood_lua PRIVATE -fno-plt)
  endif()

  tickwood_lua_is_cxx(is_cxx ${tickwood_found_lua})
  if(is_cxx)
    tickwood_bridge_to_cxx("${folder}")
  endif()
  tickwood_add_native(json JSON jansson.h jansson libjansson-dev)
  tickwood_add_native(xml XML expat.h expat libexpat1-dev)
  if(TICKWOOD_DEBUGGER)
    tickwood_add_debugger("${root}" "${folder}")
  endif()
endfunction()

tickwood_add_lua()
