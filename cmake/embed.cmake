# Usage: cmake -DOUTPUT=FILE -P embed.cmake
# Writes what packaging/embed.py does, so that a CMake build needs no Python.
get_filename_component(lua "${CMAKE_CURRENT_LIST_DIR}/../lua" ABSOLUTE)
file(GLOB_RECURSE names RELATIVE "${lua}" "${lua}/tickwood/*.lua")
list(FILTER names EXCLUDE REGEX "^tickwood/(cli|repl|types)[./]")

set(table "")
file(WRITE "${OUTPUT}.part" "/* Generated from lua/tickwood. */\n#include \"parts.h\"\n\n")
foreach(name IN LISTS names)
  string(REGEX REPLACE "(/init)?\\.lua$" "" module "${name}")
  string(REPLACE "/" "." module "${module}")
  string(MAKE_C_IDENTIFIER "${name}" symbol)
  file(READ "${lua}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  file(APPEND "${OUTPUT}.part"
    "static const unsigned char ${symbol}[] = {${bytes}0};\n"
    "static const char *const pieces_of_${symbol}[] = {(const char *)${symbol}, 0};\n")
  string(APPEND table "    {\"${module}\", \"@${name}\", pieces_of_${symbol}},\n")
endforeach()
file(APPEND "${OUTPUT}.part" "const twl_part twl_parts[] = {\n${table}    {0, 0, 0}};\n")
file(RENAME "${OUTPUT}.part" "${OUTPUT}")
